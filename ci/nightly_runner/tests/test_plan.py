"""How the time budget and the seed determine the jobs."""

import unittest
from collections import Counter

from edits import load_planted_bugs
from nightly_runner.engines.self_checks import list_canary_candidates
from nightly_runner.options import make_run_options, parse_arguments
from nightly_runner.plan import list_fuzz_targets, plan_jobs
from nightly_runner.records import Finding, RunOptions


class PlanTest(unittest.TestCase):
    def test_every_engine_runs_and_every_shard_uses_its_budget(self) -> None:
        expected_titles = {"explore", "properties", *(f"fuzz {target}" for target in list_fuzz_targets())}
        for seconds, shard_count, core_count in (
            (1, 1, 1),
            (30, 1, 2),
            (600, 4, 1),
            (600, 3, 5),
            (28800, 8, 64),
        ):
            jobs = plan_jobs(RunOptions(seconds, shard_count, core_count), 1, [])
            self.assertEqual({job.title for job in jobs if job.is_search}, expected_titles)
            self.assertEqual(len({job.seed for job in jobs}), len(jobs))
            for shard in range(shard_count):
                shard_seconds = sum(job.seconds for job in jobs if job.shard == shard)
                self.assertAlmostEqual(shard_seconds, seconds * core_count)

    def test_seed_determines_the_job_seeds_and_the_canary(self) -> None:
        jobs, same_seed_jobs, other_seed_jobs = (plan_jobs(RunOptions(30), seed, []) for seed in (1, 1, 2))
        self.assertEqual(jobs, same_seed_jobs)
        self.assertTrue(all(job.seed != other.seed for job, other in zip(jobs, other_seed_jobs)))
        self.assertNotEqual(jobs[0].title, other_seed_jobs[0].title)

    def test_known_findings_and_full_do_not_change_the_seeds(self) -> None:
        def list_seeds(options: RunOptions, known_findings: list[Finding]) -> list[tuple[str, int]]:
            jobs = plan_jobs(options, 7, known_findings)
            return [(job.title, job.seed) for job in jobs if job.is_search or job.engine == "canary"]

        expected = list_seeds(RunOptions(600), [])
        self.assertEqual(list_seeds(RunOptions(600), [Finding("H14", "", 1, "explore")]), expected)
        self.assertEqual(list_seeds(RunOptions(600, is_full=True), []), expected)

    def test_only_index_bugs_are_excluded_from_the_canary(self) -> None:
        set_by_name = {bug["name"]: bug["set"] for bug in load_planted_bugs()}
        canary_sets = {set_by_name[name] for name in list_canary_candidates(RunOptions(30))}
        self.assertEqual(set(set_by_name.values()) - canary_sets, {"indexes"})

    def test_full_run_has_every_planted_bug_and_the_matrix(self) -> None:
        def count_checks(flags: str) -> Counter[str]:
            options = make_run_options(parse_arguments(["--state=s", *flags.split()]))
            return Counter(job.engine for job in plan_jobs(options, 1, []) if not job.is_search)

        for flags in "--seconds=3600", "--seconds=1 --full":
            self.assertEqual(
                count_checks(flags), {"canary": 1, "matrix": 1, "planted": len(load_planted_bugs())}
            )
        for flags in "--seconds=600", "--seconds=3600 --no-full", "--seconds=3600 --subject=x":
            self.assertEqual(count_checks(flags), {"canary": 1})
