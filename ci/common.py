"""Build steps and error handling that the Python scripts in this directory share."""

import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent


class CannotRunError(Exception):
    """An error for which a script prints the message, without a traceback, and exits with status 2."""


def run_build_steps(steps: str) -> None:
    """Runs the bash code `steps`, which may call the functions of common.sh and node.sh."""
    script = f'source "$0/common.sh"; source "$0/node.sh"; {steps}'
    if subprocess.run(["bash", "-c", script, ROOT / "ci"]).returncode != 0:
        raise CannotRunError("the build failed")


def run_main(script_name: str, main: Callable[[], int]) -> NoReturn:
    """Exits with the result of `main`, or with 2 for an exception: Python's default, 1, means a finding."""
    try:
        sys.exit(main())
    except (CannotRunError, OSError) as error:
        print(f"{script_name}: {error}", file=sys.stderr)
    except Exception:
        traceback.print_exc()
    sys.exit(2)


def describe_exit_status(status: int) -> str:
    """`status` is a `returncode` of the subprocess module, in which a signal is negative."""
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"


def read_junit_failures(path: Path) -> list[str]:
    """Returns the names of the failed test cases in a JUnit report, or none if the file does not exist."""
    if not path.exists():
        return []
    return [case.attrib["name"] for case in ElementTree.parse(path).iterfind(".//testcase[failure]")]
