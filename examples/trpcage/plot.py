"""Plots potential energy and radius of gyration against time: plot.py LOG PNG."""

import sys
from pathlib import Path

from matplotlib.figure import Figure


def last_run(log: Path) -> dict[str, list[float]]:
    """The thermo output of the last run in a LAMMPS log, by column."""
    columns: dict[str, list[float]] = {}
    running = False
    for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
        words = line.split()
        if words[:1] == ["Step"]:
            columns, running = {name: [] for name in words}, True
        elif words[:1] == ["Loop"]:
            running = False
        elif running and len(words) == len(columns) and words[0].isdigit():
            for values, word in zip(columns.values(), words):
                values.append(float(word))
    return columns


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: plot.py LOG PNG")
    thermo = last_run(Path(sys.argv[1]))
    if not {"Time", "PotEng", "Rg"} <= thermo.keys():
        sys.exit(f"plot.py: {sys.argv[1]} has no run with the columns Time, PotEng and Rg")

    picoseconds = [time / 1000 for time in thermo["Time"]]
    figure = Figure(figsize=(7, 5), layout="constrained")
    energy = figure.add_subplot(2, 1, 1)
    size = figure.add_subplot(2, 1, 2, sharex=energy)
    energy.plot(picoseconds, thermo["PotEng"], color="tab:blue")
    energy.set(title="Trp-cage in GBn2 solvent", ylabel="potential energy (kcal/mol)")
    energy.tick_params(labelbottom=False)
    size.plot(picoseconds, thermo["Rg"], color="tab:orange")
    size.set(xlabel="time (ps)", ylabel="radius of gyration (Å)")
    figure.align_ylabels()
    figure.savefig(sys.argv[2], dpi=130)


if __name__ == "__main__":
    main()
