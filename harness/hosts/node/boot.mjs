// The entry point, which Node runs with --eval, so that no host script has to exist on disk. The arguments
// are the paths of the subject and the prelude, followed by the name and the text of each host script.

const [subjectPath, preludePath, ...namesAndTexts] = process.argv.slice(1);

/** @type {Map<string, string>} */
const scripts = new Map();
for (let index = 0; index < namesAndTexts.length; index += 2) {
  scripts.set(namesAndTexts[index], namesAndTexts[index + 1]);
}

/**
 * Returns a data URL with the text of the module `name`, whose imports are rewritten to data URLs too.
 * @param {string} name
 * @returns {string}
 */
function toDataUrl(name) {
  const text = scripts
    .get(`node/${name}`)
    ?.replace(/from "\.\/(.+?)"/g, (_, imported) => `from "${toDataUrl(imported)}"`);
  return `data:text/javascript,${encodeURIComponent(`${text}//# sourceURL=${name}`)}`;
}

const { main } = await import(toDataUrl("main.mjs"));
await main(scripts, subjectPath, preludePath);

export {};
