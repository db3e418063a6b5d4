"""The implementation of ci/bench: prints library_benchmark's JSON as tables, then benchmarks the harness."""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from bench_harness import print_harness_tables
from bench_tables import print_header, print_row
from common import CannotRunError, describe_exit_status, run_main

#: Interleaving spreads the repetitions of the library and its peers over the same period, so that a drift in
#: the machine's speed does not bias their ratio.
DEFAULT_BENCHMARK_FLAGS = [
    "--benchmark_repetitions=9",
    "--benchmark_min_time=0.02",
    "--benchmark_enable_random_interleaving=true",
]

#: An element of "benchmarks" in Google Benchmark's JSON. Its "label" is the title of its table row.
Measurement = dict[str, Any]


def select_fastest_repetitions(report: dict[str, Any]) -> list[Measurement]:
    """Returns each benchmark's repetition with the least CPU time, in the order of registration."""
    repetitions: dict[tuple[int, int], list[Measurement]] = defaultdict(list)
    for entry in report["benchmarks"]:
        if entry["run_type"] == "iteration":
            repetitions[entry["family_index"], entry["per_family_instance_index"]].append(entry)
    return [min(repetitions[key], key=lambda entry: float(entry["cpu_time"])) for key in sorted(repetitions)]


def group_by_row(measurements: Iterable[Measurement]) -> dict[str, list[Measurement]]:
    rows = defaultdict(list)
    for measurement in measurements:
        rows[measurement["label"]].append(measurement)
    return rows


def get_item_seconds(measurement: Measurement) -> float:
    return 1 / float(measurement["items_per_second"])


def format_number(value: float) -> str:
    """Shows at least two significant digits for a `value` of 0.1 or more."""
    return f"{value:.{(value < 9.95) + (value < 0.995)}f}"


def format_item_time(measurement: Measurement) -> str:
    seconds = get_item_seconds(measurement)
    if seconds < 1e-6:
        return f"{format_number(seconds * 1e9)} ns"
    return f"{format_number(seconds * 1e6)} µs" if seconds < 1e-3 else f"{format_number(seconds * 1e3)} ms"


def format_kibibytes(byte_count: float) -> str:
    kibibytes = byte_count / 1024
    return f"{kibibytes:.{1 if kibibytes < 10 else 0}f} KiB"


def format_comparison_cells(measurements: list[Measurement]) -> list[str]:
    """Returns the library's time, the fastest peer's, their ratio and its target, for each workload."""
    workloads: dict[str, dict[str, Measurement]] = defaultdict(dict)
    for measurement in measurements:
        workload_name, _, implementation = measurement["run_name"].rpartition("/")
        workloads[workload_name][implementation] = measurement

    library_times, peer_times, ratios, targets = [], [], [], []
    previous_peer_name = ""
    for workload_name, peers in workloads.items():
        library = peers.pop("library", None)
        if not library or not peers:
            raise CannotRunError(f"{workload_name}: a ratio needs the results of the library and of a peer")
        peer_name, peer = min(peers.items(), key=lambda item: get_item_seconds(item[1]))
        ratio = get_item_seconds(peer) / get_item_seconds(library)
        target_ratio = library.get("target_ratio", 0)
        library_times.append(format_item_time(library))
        peer_prefix = "" if peer_name == previous_peer_name else f"{peer_name} "
        peer_times.append(peer_prefix + format_item_time(peer))
        ratios.append(format_number(ratio) + (" (missed)" if ratio < target_ratio else ""))
        targets.append(f"{target_ratio:g}" if target_ratio else "none")
        previous_peer_name = peer_name
    if len(set(targets)) == 1:
        targets = targets[:1]
    return [", ".join(cell) for cell in (library_times, peer_times, ratios, targets)]


def print_library_tables(report: dict[str, Any]) -> None:
    """Prints the tables of docs/measurements.md for which `report` has results."""
    measurements = select_fastest_repetitions(report)

    def select(prefix: str) -> list[Measurement]:
        return [entry for entry in measurements if entry["run_name"].startswith(prefix)]

    comparisons = [
        entry for entry in measurements if not entry["run_name"].startswith(("memory/", "growth/"))
    ]
    if comparisons:
        print_header("Work", "Ringfence", "Fastest peer", "Ratio", "Target")
    for title, row in group_by_row(comparisons).items():
        print_row(title, *format_comparison_cells(row))

    for prefix, first_heading, heading_by_counter in (
        ("memory/sweep", "Heap, with the roster", {"library_bytes": "Ringfence", "port_bytes": "Port"}),
        ("memory/polygon", "Heap", {"prepared_bytes": "Prepared", "indexed_bytes": "With its grid built"}),
    ):
        if entries := select(prefix):
            print_header(first_heading, *heading_by_counter.values())
        for entry in entries:
            print_row(entry["label"], *(format_kibibytes(entry[counter]) for counter in heading_by_counter))

    if scaling_rows := group_by_row(select("growth/")):
        first_row = next(iter(scaling_rows.values()))
        print_header("Call", *(f"{entry['item_count']:.0f} items" for entry in first_row))
    for title, row in scaling_rows.items():
        print_row(title, *map(format_item_time, row))


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/bench", add_help=False, allow_abbrev=False)
    parser.add_argument("real_zones", nargs="?", default="")
    parser.add_argument("part", nargs="?")
    arguments, benchmark_flags = parser.parse_known_args()

    command = ["library_benchmark", arguments.real_zones, *([arguments.part] if arguments.part else [])]
    command += [*DEFAULT_BENCHMARK_FLAGS, *benchmark_flags, "--benchmark_format=json"]
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if process.returncode != 0:
        raise CannotRunError(f"library_benchmark {describe_exit_status(process.returncode)}")
    if not arguments.real_zones and not arguments.part:
        print("The real zones are skipped, because no REAL_ZONES.jsonl was given.")
    print_library_tables(json.loads(process.stdout))
    if not arguments.part:
        print_harness_tables()
    return 0


if __name__ == "__main__":
    run_main("ci/bench", main)
