"""Times the harness's commands for docs/measurements.md. The binaries must be on the PATH."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from bench_tables import print_header, print_row
from common import ROOT, CannotRunError, describe_exit_status

#: The duration of a simulated match that has one million ops.
MILLION_OP_MATCH_SECONDS = 1540
#: The commands of the scaling table. X stands for the name of a match.
SCALING_COMMANDS = (
    "run --quiet X.jsonl -o again.trace",
    "run --quiet X.jsonl --subject 'ringfence serve'",
    "run --quiet X.jsonl --update",
    "replay X.trace",
    "replay --rejudge X.trace",
    "check X.trace",
    "show X.trace -o again.jsonl",
    "show X.jsonl -o again.trace",
    "view X.trace -o page.html",
    "lint X.trace",
)

Argument = str | Path | int


@dataclass
class CommandCost:
    wall_seconds: float
    peak_mebibytes: float
    output: str


def measure_once(*command: Argument) -> CommandCost:
    """Raises CannotRunError unless `command` exits with status 0."""
    argv = [str(argument) for argument in command]
    with tempfile.TemporaryFile("w+") as output:
        start_time = time.monotonic()
        process = subprocess.Popen(argv, stdout=output, stderr=output)
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start_time
        process.returncode = status = os.waitstatus_to_exitcode(wait_status)
        output.seek(0)
        if status != 0:
            raise CannotRunError(f"{shlex.join(argv)} {describe_exit_status(status)}:\n{output.read()}")
        return CommandCost(seconds, usage.ru_maxrss / 1024, output.read())


def measure_best_of_three(*command: Argument) -> CommandCost:
    return min((measure_once(*command) for _ in range(3)), key=lambda cost: cost.wall_seconds)


def record_match(name: str, match_seconds: int, zones_per_client: int) -> int:
    """Writes `name`.trace, and returns its op count."""
    cost = measure_once("match", match_seconds, zones_per_client, f"{name}.trace")
    return int(json.loads(cost.output)["ops"])


def print_target_row(title: str, measured: str, target: str, is_met: bool) -> None:
    print_row(title, measured + ("" if is_met else " (missed)"), target)


def benchmark_replay(op_count: int) -> None:
    rate = op_count / measure_best_of_three("ringfence", "replay", "match.trace").wall_seconds / 1e6
    print_target_row("`replay`", f"{rate:.1f} million ops per second", "10", rate >= 10)
    record_match("long", 10 * MILLION_OP_MATCH_SECONDS, 0)
    mebibytes = measure_once("ringfence", "replay", "long.trace").peak_mebibytes
    print_target_row(
        "Peak memory of `replay`, 10 million ops", f"{mebibytes:.0f} MiB", "under 64", mebibytes < 64
    )


def benchmark_run() -> None:
    run_seconds = measure_best_of_three("ringfence", "run", "--quiet", "match.jsonl").wall_seconds
    parse_script = "import json\nfor line in open('match.jsonl'): json.loads(line)"
    parse_seconds = measure_best_of_three(sys.executable, "-c", parse_script).wall_seconds
    ratio = parse_seconds / run_seconds
    measured = f"{run_seconds:.2f} s, `json.loads` {parse_seconds:.2f} s: {ratio:.1f} times"
    print_target_row("`run` of a `.jsonl`", measured, "3", ratio >= 3)


def benchmark_replay_with_zones() -> None:
    record_match("hour", 3600, 64)
    speed = 3600 / measure_best_of_three("ringfence", "replay", "hour.trace").wall_seconds
    print_target_row(
        "`replay` of an hour with zones", f"{speed:,.0f} times real time", "5,000", speed >= 5000
    )


def benchmark_explore() -> None:
    def measure_rate(job_count: int) -> float:
        flags = [f"--jobs={job_count}", "--runs=50000", "--summary=explore.json"]
        cost = measure_best_of_three("ringfence", "explore", *flags)
        return int(json.loads(Path("explore.json").read_text())["ops"]) / cost.wall_seconds

    rate = measure_rate(1)
    speedup = measure_rate(2) / rate
    print_target_row("`explore`", f"{rate:,.0f} ops per second", "500,000", rate >= 500_000)
    print_target_row("`explore` with two jobs", f"{speedup:.2f} times one job", "1.8", speedup >= 1.8)


def benchmark_fuzzer() -> None:
    run_count = 20_000
    shutil.copytree(ROOT / "corpus/fuzz/scenario", "seeds")
    cost = measure_once(ROOT / "build/sanitize/bin/fuzz_scenario", "seeds", "-seed=1", f"-runs={run_count}")
    rate = run_count / cost.wall_seconds
    title = "`fuzz_scenario` under ASan and UBSan"
    print_target_row(title, f"{rate:,.0f} runs per second", "10,000", rate >= 10_000)


def benchmark_recorder(op_count: int) -> None:
    def measure_cpu_seconds(*trace_path: str) -> float:
        costs = (measure_once("match", MILLION_OP_MATCH_SECONDS, 0, *trace_path) for _ in range(5))
        return min(float(json.loads(cost.output)["cpuSeconds"]) for cost in costs)

    nanoseconds = (measure_cpu_seconds("timed.trace") - measure_cpu_seconds()) / op_count * 1e9
    size_ratio = Path("match.trace").stat().st_size / Path("match.jsonl").stat().st_size
    print_target_row("The recorder", f"{nanoseconds:.0f} ns per op", "under 150", nanoseconds < 150)
    print_target_row(
        "Size of a `.trace` relative to its `.jsonl`", f"{size_ratio:.2f}", "0.25", size_ratio <= 0.25
    )


def benchmark_protocol(op_count: int) -> None:
    """The subject discards its input and prints saved responses, so it takes almost no time."""
    command = ("ringfence", "run", "--quiet", "match.jsonl", "--subject")
    measure_once(*command, "ringfence serve | tee responses.jsonl")
    cost = measure_best_of_three(*command, "exec 3<&0; cat <&3 >/dev/null & cat responses.jsonl")
    rate = op_count / cost.wall_seconds
    title = "The protocol, with prerecorded responses"
    print_target_row(title, f"{rate:,.0f} ops per second", "500,000", rate >= 500_000)


def print_scaling_table() -> None:
    """Uses a different match from the targets, which shows whether the code is tuned to a single workload."""
    match_seconds_by_name = {"small": 1, "medium": 60, "large": 600}
    for name, match_seconds in match_seconds_by_name.items():
        record_match(name, match_seconds, 9)
        measure_once("ringfence", "show", f"{name}.trace", "-o", f"{name}.jsonl")
    print_header("`ringfence ...`", "1 s of a match", "1 minute", "10 minutes")
    for command in SCALING_COMMANDS:
        costs = [
            measure_best_of_three("ringfence", *shlex.split(command.replace("X", name)))
            for name in match_seconds_by_name
        ]
        print_row(f"`{command}`", *(f"{cost.wall_seconds * 1000:,.0f} ms" for cost in costs))


def print_gate_table() -> None:
    fixtures = ROOT / "fixtures"
    flags_by_title: dict[str, list[Argument]] = {
        "The library": [],
        "`zones.lua`": ["--lua-zones", fixtures / "zones.lua"],
        "`service.lua`": ["--lua-service", fixtures / "service.lua"],
        "`hazards.luau`": ["--luau-hazards", fixtures / "hazards.luau"],
        "`subject.py`": ["--subject", shlex.join(["python3", str(fixtures / "subject.py")])],
    }
    print_header("`ringfence conform` on", "Seconds")
    for title, flags in flags_by_title.items():
        print_row(title, f"{measure_once('ringfence', 'conform', *flags).wall_seconds:.2f}")


def print_harness_tables() -> None:
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        op_count = record_match("match", MILLION_OP_MATCH_SECONDS, 0)
        measure_once("ringfence", "show", "match.trace", "-o", "match.jsonl")
        print_header("Work", "Measured", "Target")
        benchmark_replay(op_count)
        benchmark_run()
        benchmark_replay_with_zones()
        benchmark_explore()
        benchmark_fuzzer()
        benchmark_recorder(op_count)
        benchmark_protocol(op_count)
        print_scaling_table()
        print_gate_table()
