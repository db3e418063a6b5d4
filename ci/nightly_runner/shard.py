"""The second step: runs a shard's pending jobs on a thread pool."""

import time
import traceback
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from threading import Event

from common import CannotRunError
from nightly_runner.console import ProgressDisplay
from nightly_runner.engines.context import Engine, EngineCrashError, JobContext
from nightly_runner.processes import ProcessTimeoutError
from nightly_runner.records import Job, JobResult, Outcome
from nightly_runner.state import NightlyRun

#: A signal sent to a whole shard may reach a child process first. After an engine fails, the shard waits this
#: long for its own signal, so that the job is recorded as interrupted and not as crashed.
SIGNAL_WAIT_SECONDS = 1.0


def run_engine(context: JobContext, engine: Engine) -> JobResult:
    """Converts any exception to a CRASHED result, so that one job's failure does not abort the others."""
    try:
        return engine(context)
    except (CannotRunError, EngineCrashError, ProcessTimeoutError) as error:
        message = str(error)
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        with context.log_path.open("a", errors="backslashreplace") as log:
            traceback.print_exc(file=log)
    context.stop_event.wait(SIGNAL_WAIT_SECONDS)
    return JobResult(Outcome.CRASHED, message)


def run_job(run: NightlyRun, job: Job, engine: Engine, stop_event: Event) -> JobResult | None:
    """Runs `job` and stores its result. Returns None without running it if `stop_event` is already set."""
    if stop_event.is_set():
        return None
    context = JobContext(run, job, stop_event, run.plan.binaries, run.plan.options.subject_arguments)
    context.directory.mkdir(parents=True, exist_ok=True)
    previous_findings = run.read_result(job).findings  # From an interrupted attempt.
    start_time = time.monotonic()
    result = run_engine(context, engine)
    result.seconds = time.monotonic() - start_time
    result.findings += context.partial_findings
    result.findings += [finding for finding in previous_findings if finding not in result.findings]
    if stop_event.is_set():
        result.outcome, result.message = Outcome.INTERRUPTED, ""
    elif result.outcome == Outcome.COMPLETED and result.execution_count == 0 and not result.findings:
        result.outcome = Outcome.IDLE
    run.write_result(job, result)
    return result


def run_shard(run: NightlyRun, shard: int, engines: Mapping[str, Engine], stop_event: Event) -> bool:
    """Returns whether all of the shard's jobs have a final result. Raises CannotRunError if it is locked."""
    with run.lock_shard(shard):
        if run.read_final_status() is not None:
            return True
        jobs = run.list_pending_jobs(shard)
        core_count = run.plan.options.core_count
        with ProgressDisplay(jobs, core_count) as progress, ThreadPoolExecutor(core_count) as pool:
            futures = {pool.submit(run_job, run, job, engines[job.engine], stop_event): job for job in jobs}
            while futures:
                for future in wait(futures, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    job = futures.pop(future)
                    if result := future.result():
                        progress.add_result(job, result)
                progress.redraw(stop_event.is_set())
        return not run.list_pending_jobs(shard)
