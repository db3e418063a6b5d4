"""Prints the benchmarks' Markdown tables, one row at a time."""


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*headings: str) -> None:
    print()
    print_row(*headings)
    print("|" + "---|" * len(headings))
