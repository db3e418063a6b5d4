// CommonJS, because only `require` searches NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { ignores: ["harness/view/page/**"], languageOptions: { globals: globals.node } },
  // The viewer's tests include functions that run in the browser.
  { files: ["harness/view/**/*.mjs"], languageOptions: { globals: globals.browser } },
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 110],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
