"""The command bioopt-report, which turns a result of `bioopt gecko` into one HTML page."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from bioopt._native import save_bytes, version
from bioopt.errors import Error, FileError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bioopt-report",
        description="Turn a result of bioopt gecko into one self-contained HTML page.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="what bioopt gecko -o wrote")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="the page (default: DIR/report.html)"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    return parser


def _report(folder: Path, output: Path) -> None:
    from bioopt._report_page import page  # needs the extras

    if output.suffix.lower() in (".json", ".tsv", ".fasta"):
        raise FileError(f"{output} is named like data, not like a page: end it in .html")
    save_bytes(output, page(folder).encode())


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and gives its exit status."""
    given = _parser().parse_args(arguments)
    output = given.output or given.folder / "report.html"
    try:
        _report(given.folder, output)
    except ImportError as error:
        message, status = f"{error}; install the extras with: pip install 'bioopt[plot]'", 1
    except Error as error:
        message, status = str(error), 1
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    else:
        message, status = f"wrote {output}", 0
    print(f"bioopt-report: {message}", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
