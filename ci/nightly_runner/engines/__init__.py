"""An engine runs one kind of job: it takes a `JobContext` and returns a `JobResult`."""

from nightly_runner.engines import explore, fuzz, properties, recheck, self_checks
from nightly_runner.engines.context import Engine

ENGINES: dict[str, Engine] = {
    "explore": explore.run_search,
    "fuzz": fuzz.run_search,
    "properties": properties.run_search,
    "recheck": recheck.recheck_finding,
    "canary": self_checks.run_canary,
    "planted": self_checks.check_planted_bug,
    "matrix": self_checks.run_matrix,
}
