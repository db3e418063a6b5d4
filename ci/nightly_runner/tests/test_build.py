"""When the scripts build, and what a failed build reports."""

import subprocess
from threading import Event
from unittest import mock

from common import ROOT, CannotRunError
from nightly_runner.__main__ import run_all_steps
from nightly_runner.binaries import build_binaries
from nightly_runner.engines import self_checks
from nightly_runner.engines.context import JobContext
from nightly_runner.options import parse_arguments
from nightly_runner.records import Job, RunOptions
from nightly_runner.tests.support import NightlyTestCase


class BuildTest(NightlyTestCase):
    def test_failed_build_replaces_the_previous_report(self) -> None:
        def fail_build(_steps: str) -> None:
            self.assertIn("# ERROR", self.read_markdown())  # The process could be killed during the build.
            raise CannotRunError("the build failed")

        self.run_nightly()
        arguments = parse_arguments(["--seconds=1", f"--state={self.state_directory}"])
        with mock.patch("common.run_build_steps", fail_build):
            self.assertRaises(CannotRunError, run_all_steps, arguments)
        self.assertIn("the build failed", self.read_markdown())
        self.assertEqual(self.read_junit_messages("error"), {"begin": "the build failed"})

    def test_matrix_is_built_before_the_jobs_start(self) -> None:
        with mock.patch("common.run_build_steps") as run_build_steps:
            build_binaries(RunOptions(8, is_full=True))
        self.assertIn('matrix" --build-only', run_build_steps.call_args.args[0])

        context = JobContext(self.start_run(), Job(0, "matrix", "", 1, 0, 0), Event(), {})
        with mock.patch.object(JobContext, "run_command", side_effect=CannotRunError) as run_command:
            self.assertRaises(CannotRunError, self_checks.run_matrix, context)
        self.assertIn("--no-build", run_command.call_args.args[0])

    def test_unknown_name_is_rejected_before_the_build(self) -> None:
        for script, *arguments in (
            ("planted", "H14", "typo"),
            ("variants", "correct", "typo"),
            ("matrix", "--on", "release typo"),
            ("matrix", "--typo"),
        ):
            process = subprocess.run([str(ROOT / "ci" / script), *arguments], capture_output=True, text=True)
            self.assertEqual(process.returncode, 2)
            self.assertRegex(process.stderr, "no .*typo")
            self.assertNotIn("Building", process.stderr)
