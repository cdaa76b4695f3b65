"""Times GALE, and other codes beside it. Rates are in million atom-steps a second."""

import argparse
import sys
from pathlib import Path

from jobs import Options
from size_plot import plot_sizes
from suites import SUITES
from timing import RunFailed


def split(text: str) -> tuple[int, int]:
    ranks, threads = map(positive, text.split("x"))
    return ranks, threads


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).resolve()


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--peer", type=existing_file, metavar="LMP",
                        help="an lmp that has the GPU package")
    parser.add_argument("--gromacs", type=existing_file, metavar="GMX",
                        help="a gmx with CUDA, for the suite 'water'")
    parser.add_argument("--splits", type=split, nargs="+", metavar="RANKSxTHREADS",
                        default=[(1, 16), (4, 4), (8, 2), (16, 1)],
                        help="to try for the GPU package; default 1x16 4x4 8x2 16x1")
    parser.add_argument("--repeats", type=positive, default=3, help="runs to take the median of")
    parser.add_argument("--gpus", type=positive, nargs="+", default=[1], metavar="N",
                        help="counts of GPUs for the suite 'gpus'; default 1")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draws the suite 'sizes'")
    parser.add_argument("--born-data", type=existing_file, metavar="FILE",
                        help="Trp-cage as tools/amber2gale writes it, where ParmEd is missing")
    arguments = parser.parse_args()
    for name in set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite '{name}'")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    options = Options(arguments.peer, arguments.splits, arguments.repeats, arguments.born_data,
                      arguments.gpus, arguments.gromacs)
    for name in arguments.suites or SUITES:
        table: list[list[object]] = []
        for row in SUITES[name](options):
            if not row:  # another table follows
                print()
                table = []
                continue
            print("| " + " | ".join(map(cell, row)) + " |", flush=True)
            if not table:
                print("|---" * len(row) + "|")
            table.append(row)
        print()
        if name == "sizes" and arguments.plot:
            plot_sizes(table[1:], arguments.plot)


if __name__ == "__main__":
    try:
        main()
    except RunFailed as failure:
        sys.exit(f"bench/run: {failure}")
