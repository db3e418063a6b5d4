"""The Markdown report, summary.md. Each `format_*_section` returns a list of Markdown blocks."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from nightly_runner.console import STATUS_LABELS, describe_result, escape_unprintable, format_count
from nightly_runner.records import Finding, JobResult, Outcome, Status
from nightly_runner.summary import RunSummary
from nightly_runner.text_report import (
    MAX_FAILURES_SHOWN,
    describe_failed_jobs,
    describe_finding,
    format_headline,
    get_finding_status,
    get_skipped_engines,
    read_log_tail,
)

RULES_PER_ROW = 5


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", escape_unprintable(text)).replace("\n", " ")


def format_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def format_file_links(summary: RunSummary, finding: Finding) -> str:
    run_directory = summary.run.directory.relative_to(summary.run.state_directory)
    return ", ".join(
        f"[{kind}]({Path(path).relative_to(run_directory)})" for kind, path in finding.files.items()
    )


def format_findings_section(summary: RunSummary) -> list[str]:
    rows = [
        [
            escape_markdown(describe_finding(group.representative)),
            get_finding_status(group),
            ", ".join(group.job_titles),
            format_file_links(summary, group.representative),
        ]
        for group in summary.finding_groups
    ]
    rows += [[escape_markdown(describe_finding(fixed)), "fixed", "", ""] for fixed in summary.fixed_findings]
    header = ["Finding", "Status", "Found in this run by", "Files"]
    return ["## Findings", format_table(header, rows) if rows else "None."]


def format_failures_section(summary: RunSummary) -> list[str]:
    failures = describe_failed_jobs(summary)
    blocks = ["## Failed and unfinished jobs"] if failures else []
    for description, job in failures[:MAX_FAILURES_SHOWN]:
        log_tail = escape_unprintable(read_log_tail(summary, job))
        blocks += [escape_markdown(description), "\n".join(f"    {line}" for line in log_tail.splitlines())]
    if len(failures) > MAX_FAILURES_SHOWN:
        blocks.append(f"The other {len(failures) - MAX_FAILURES_SHOWN} are in junit.xml.")
    return blocks


def format_search_section(summary: RunSummary) -> list[str]:
    results_by_title: dict[str, list[JobResult]] = defaultdict(list)
    for job, result in summary.search_results.items():
        results_by_title[job.title].append(result)
    corpora = {job.title: summary.run.get_corpus_directory(job.target) for job in summary.get_results("fuzz")}
    rows = []
    for title, results in sorted(results_by_title.items()):
        best = max(results, key=lambda result: result.covered_edge_count)
        coverage = ""
        if title == "explore" and (counts := summary.condition_counts):
            coverage = f"{sum(count > 0 for count in counts.values())} of {len(counts)} rules"
        elif best.covered_edge_count:
            coverage = f"{best.covered_edge_count:,} of {best.total_edge_count:,} edges"
        corpus_size = format_count(len(list(corpora[title].glob("*"))), "input") if title in corpora else ""
        seconds = sum(result.seconds for result in results)
        execution_count = sum(result.execution_count for result in results)
        rows.append(
            [title, str(len(results)), f"{seconds:,.0f}", f"{execution_count:,}", coverage, corpus_size]
        )
    return [
        "## Search",
        format_table(["Engine", "Jobs", "Seconds", "Executions", "Coverage", "Corpus"], rows),
    ]


def format_self_checks_section(summary: RunSummary) -> list[str]:
    rows = []
    for job, result in summary.get_results("canary", "matrix").items():
        links = f" ({format_file_links(summary, result.canary_finding)})" if result.canary_finding else ""
        rows.append([escape_markdown(job.title), escape_markdown(describe_result(result)) + links])
    if planted_results := summary.get_results("planted").values():
        detected_count = sum(result.outcome == Outcome.COMPLETED for result in planted_results)
        rows.append(["planted", f"detected {detected_count} of {len(planted_results)}"])
    rows += [[name, f"skipped: {reason}"] for name, reason in get_skipped_engines(summary).items()]
    return ["## Self-checks", format_table(["Check", "Result"], rows)]


def format_rule_coverage_section(summary: RunSummary) -> list[str]:
    counts = summary.condition_counts
    cells = (cell for rule, count in counts.items() if count for cell in (f"**{rule}**", f"{count:,}"))
    rows = list(zip_longest(*[cells] * 2 * RULES_PER_ROW, fillvalue=""))
    unexercised_rules = [rule for rule, count in counts.items() if count == 0]
    return [
        "## How often each rule was exercised",
        format_table(["Rule", "Count"] * RULES_PER_ROW, rows) if rows else "No rule was exercised.",
        f"Not exercised: {' '.join(unexercised_rules)}" if unexercised_rules else "",
    ]


def format_report(summary: RunSummary) -> str:
    options = summary.run.plan.options
    subject = shlex.join(options.subject_arguments) or "The library"
    if options.planted_bug:
        subject += f", with the planted bug {options.planted_bug}"
    resources = f"{format_count(options.shard_count, 'shard')} of {format_count(options.core_count, 'core')}"
    blocks = [
        f"# {STATUS_LABELS[summary.status]} {format_headline(summary)}",
        escape_markdown(f"{subject}, for {options.seconds:g} s on {resources}."),
        *format_findings_section(summary),
        *format_failures_section(summary),
        *format_search_section(summary),
        *format_self_checks_section(summary),
        *format_rule_coverage_section(summary),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def format_not_started(reason: str) -> str:
    return f"# {STATUS_LABELS[Status.ERROR]} the nightly run did not start\n\n{escape_markdown(reason)}\n"
