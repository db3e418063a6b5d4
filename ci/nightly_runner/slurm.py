"""Submits a nightly run to Slurm: an array of shards, a retry of that array, and the merge step."""

import math
import shlex
import shutil
import subprocess
import time
from threading import Event

from common import ROOT, CannotRunError
from nightly_runner.console import format_count, print_message
from nightly_runner.engines.context import GRACE_SECONDS
from nightly_runner.engines.self_checks import MATRIX_TIMEOUT_SECONDS
from nightly_runner.state import NightlyRun

POLL_INTERVAL_SECONDS = 5


def require_slurm() -> None:
    if not shutil.which("sbatch"):
        raise CannotRunError("--slurm requires sbatch, which is not on the PATH")


def run_slurm_command(*argv: str) -> str:
    """Returns the command's standard output. Raises CannotRunError if it fails."""
    process = subprocess.run(argv, capture_output=True, text=True, start_new_session=True)
    if process.returncode != 0:
        raise CannotRunError(f"{argv[0]} failed: {process.stderr.strip()}")
    return process.stdout


def submit_step(run: NightlyRun, name: str, step_flag: str, sbatch_options: list[str]) -> str:
    """Returns the Slurm job id. The job's shell expands `step_flag`; `sbatch_options` override defaults."""
    options = run.plan.options
    max_seconds = options.seconds + 2 * GRACE_SECONDS + (MATRIX_TIMEOUT_SECONDS if options.is_full else 0)
    command = shlex.join(
        [str(ROOT / "ci/nightly"), f"--state={run.state_directory}", f"--night={run.number}"]
    )
    log_directory = str(run.directory).replace("%", "%%")
    log_name = "slurm-merge-%j" if name == "merge" else f"slurm-{name}-%a-%j"
    output = run_slurm_command(
        "sbatch",
        "--parsable",
        f"--job-name=ringfence-{name}",
        f"--output={log_directory}/{log_name}.txt",
        f"--cpus-per-task={options.core_count}",
        f"--time={math.ceil(max_seconds / 60)}",
        *sbatch_options,
        f"--wrap=exec {command} {step_flag}",
    )
    return output.strip().split(";")[0]


def submit_all_steps(run: NightlyRun, sbatch_options: list[str]) -> list[str]:
    """Returns the job ids of the shards, the retry and the merge. If one submission fails, cancels all."""
    array_options = [f"--array=0-{run.plan.options.shard_count - 1}", *sbatch_options]
    shard_flag = '--shard="$SLURM_ARRAY_TASK_ID"'
    job_ids: list[str] = []
    try:
        job_ids.append(submit_step(run, "shard", shard_flag, array_options))
        # A finished shard exits immediately, so the retry repeats only unfinished ones.
        retry_options = [f"--dependency=afternotok:{job_ids[0]}", "--kill-on-invalid-dep=yes"]
        job_ids.append(submit_step(run, "retry", shard_flag, [*array_options, *retry_options]))
        merge_dependency = f"--dependency=afterany:{':'.join(job_ids)}"
        job_ids.append(submit_step(run, "merge", "--merge", [*sbatch_options, merge_dependency]))
    except CannotRunError:
        if job_ids:
            run_slurm_command("scancel", *job_ids)
        raise
    return job_ids


def is_any_queued(job_ids: list[str]) -> bool:
    """Also true if squeue fails, because the jobs survive a temporary outage of the controller."""
    try:
        queued_ids = run_slurm_command("squeue", "--me", "--noheader", "--format=%F").split()
    except CannotRunError as error:
        print_message(str(error))
        return True
    return not set(queued_ids).isdisjoint(job_ids)


def run_on_slurm(run: NightlyRun, sbatch_options: list[str], stop_event: Event) -> None:
    """Waits until the jobs have left the queue. `stop_event` cancels them; killing this process does not."""
    job_ids = submit_all_steps(run, sbatch_options)
    print_message("Submitted the shards as job {}, their retry as {}, and the merge as {}".format(*job_ids))

    job_count = len(run.plan.jobs)
    last_progress = ""
    is_cancelled = False
    while is_any_queued(job_ids):
        progress = f"{job_count - len(run.list_pending_jobs())} of {format_count(job_count, 'job')} finished"
        # Closing a run deletes result files, which makes the count meaningless.
        if progress != last_progress and run.read_final_status() is None:
            print_message(progress)
            last_progress = progress
        time.sleep(POLL_INTERVAL_SECONDS)
        if stop_event.is_set() and not is_cancelled:
            run_slurm_command("scancel", *reversed(job_ids))
            is_cancelled = True
