"""Draws speed against size."""

from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter


def plot_sizes(rows: list[list[object]], path: Path) -> None:
    """Each row begins with the workload, its atoms and its rate."""
    figure = Figure(figsize=(6.4, 3.8), layout="tight")
    axes = figure.subplots()
    for name, group in groupby(rows, key=lambda row: row[0]):
        atoms, rates = zip(*(row[1:3] for row in group))
        axes.loglog(atoms, rates, marker="o", label=name)
    axes.set(xlabel="atoms", ylabel="million atom-steps a second",
             title="GALE on one GPU, resident, mixed precision")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(which="both", alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, dpi=110)
