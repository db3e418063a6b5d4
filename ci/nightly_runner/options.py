"""The command line of ci/nightly."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from common import ROOT
from nightly_runner.records import RunOptions

#: With at least this budget, --full is the default for the library.
MIN_FULL_RUN_SECONDS = 3600
#: Each flag's metavariable and help. The flags are passed on to `ringfence`.
SUBJECT_FLAGS = {
    "--subject": ("COMMAND", "Test the program that COMMAND starts, through the subject protocol"),
    "--lua-zones": ("FILE", "Test the Lua geometry module in FILE"),
    "--lua-service": ("FILE", "Test the Lua client zone service in FILE"),
    "--luau-hazards": ("FILE", "Test the Luau hazards module in FILE"),
    "--prelude": ("FILE", "Load FILE first, to define globals that the Lua or Luau subject needs"),
}
DESCRIPTION = """\
Builds the required binaries, searches for bugs on all cores, and writes DIR/latest/summary.md and junit.xml.
The exit status is 0 for a pass, 1 for a finding, and 2 if a job crashed, did no work or is unfinished.
After Ctrl-C or a kill, repeat the command to resume the run."""
EXAMPLES = """\
examples:
  ci/nightly --seconds 600 --state build/night
  ci/nightly --seconds 60 --state build/night-lua --lua-zones fixtures/zones.lua
  ci/nightly --seconds 28800 --state build/night --slurm 4 --jobs 16 --sbatch=--partition=batch"""


def parse_seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(text)) <= 1e7:
            return seconds
    raise argparse.ArgumentTypeError(f"expected a number above 0 and at most 1e7, got {text!r}")


def parse_count(text: str) -> int:
    with suppress(ValueError):
        if 1 <= (count := int(text)) <= 1000:
            return count
    raise argparse.ArgumentTypeError(f"expected an integer from 1 to 1000, got {text!r}")


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ci/nightly",
        usage="%(prog)s --seconds S --state DIR [SUBJECT] [OPTION...]",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--seconds", type=parse_seconds, metavar="S", help="Search for S seconds on each core")
    add("--state", type=Path, required=True, metavar="DIR", help="Store the corpus and the findings in DIR")
    add("--jobs", type=parse_count, metavar="J", help="Use J cores (default: all, or 1 in each Slurm shard)")
    add("--seed", type=int, metavar="N", help="Derive every job's seed from N (default: a random seed)")
    add(
        "--full",
        action=argparse.BooleanOptionalAction,
        help=f"Also run every planted bug and ci/matrix (default: if S is at least {MIN_FULL_RUN_SECONDS})",
    )
    add("--plant", default="", metavar="BUG", help="Test a copy of the library with BUG from fuzz/planted/")
    add("--build-only", action="store_true", help="Install and build what the run needs, then exit")
    add("--no-build", action="store_true", help="Use the existing binaries in build/")

    add = parser.add_argument_group("subject (default: the library)").add_argument
    for flag, (metavar, help_text) in SUBJECT_FLAGS.items():
        add(flag, dest=flag, metavar=metavar, help=help_text)
    add("--timeout", type=parse_seconds, metavar="S", help="Allow the subject S seconds for each op")

    add = parser.add_argument_group("Slurm").add_argument
    add("--slurm", type=parse_count, metavar="SHARDS", help="Submit the run as a job array, and wait for it")
    add(
        "--sbatch",
        action="append",
        default=[],
        metavar="OPTION",
        help="Pass OPTION to sbatch, as in --sbatch=--mem=8G (repeatable)",
    )
    # Internal flags, with which a Slurm job runs one step of an existing run.
    add("--night", type=int, dest="run_number", help=argparse.SUPPRESS)
    add("--shard", type=int, help=argparse.SUPPRESS)
    add("--merge", action="store_true", help=argparse.SUPPRESS)
    return parser


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    """Exits with status 2 for an invalid command line. In the result, `subject` maps flags to values."""
    parser = create_parser()
    arguments = parser.parse_args(argv)
    values = vars(arguments)
    arguments.subject = {flag: values[flag] for flag in SUBJECT_FLAGS if values[flag] is not None}
    if arguments.run_number is None and arguments.seconds is None:
        parser.error("the following arguments are required: --seconds")
    if (arguments.run_number is None) != (arguments.shard is None and not arguments.merge):
        parser.error("--night must be used together with --shard or --merge")
    if arguments.subject and (arguments.plant or arguments.full):
        parser.error("--plant and --full apply to the library, and cannot be used with a subject")
    if arguments.subject.keys() <= {"--prelude"} and (arguments.subject or arguments.timeout):
        parser.error("--prelude and --timeout require a subject")
    if arguments.sbatch and not arguments.slurm:
        parser.error("--sbatch requires --slurm")
    for flag, value in arguments.subject.items():
        if flag != "--subject" and not Path(value).is_file():
            parser.error(f"{flag}: no such file: {value!r}")
    return arguments


def make_run_options(arguments: argparse.Namespace) -> RunOptions:
    is_full_by_default = arguments.seconds >= MIN_FULL_RUN_SECONDS and not arguments.subject
    return RunOptions(
        seconds=arguments.seconds,
        shard_count=arguments.slurm or 1,
        core_count=arguments.jobs or (1 if arguments.slurm else len(os.sched_getaffinity(0))),
        subject=arguments.subject,
        timeout=str(arguments.timeout or ""),
        working_directory=os.getcwd() if arguments.subject else str(ROOT),
        planted_bug=arguments.plant,
        is_full=is_full_by_default if arguments.full is None else arguments.full,
    )
