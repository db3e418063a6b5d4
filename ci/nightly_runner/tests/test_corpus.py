"""Corpus minimization, with a fake fuzzer."""

from nightly_runner.engines.fuzz import minimize_corpus
from nightly_runner.tests.support import NightlyTestCase


class MinimizeCorpusTest(NightlyTestCase):
    def run_minimization(self, fuzzer_script: str) -> set[str]:
        """Returns the content of each input that remains in a corpus of three."""
        self.create_fake_binary("fuzz_wire", "merged=${*: -2:1}; corpus=${*: -1}; " + fuzzer_script)
        run = self.start_run()
        corpus = run.get_corpus_directory("wire")
        corpus.mkdir(parents=True)
        for name in "useful", "redundant", "user-added":
            (corpus / name).write_text(name)
        minimize_corpus(run, "wire", self.stop_event)
        return {path.read_text() for path in corpus.iterdir()}

    def test_retains_the_selected_inputs_even_if_renamed(self) -> None:
        script = 'cp "$corpus/useful" "$merged"; cp "$corpus/user-added" "$merged/digest"'
        self.assertEqual(self.run_minimization(script), {"useful", "user-added"})

    def test_deletes_nothing_if_the_fuzzer_fails(self) -> None:
        self.assertEqual(len(self.run_minimization('cp "$corpus/useful" "$merged"; exit 1')), 3)

    def test_deletes_nothing_if_the_fuzzer_selects_nothing(self) -> None:
        self.assertEqual(len(self.run_minimization("exit 0")), 3)
