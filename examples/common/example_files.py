"""Reads what LAMMPS writes in the examples, and writes their figures."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[np.float64]
Columns = dict[str, Array]


class Frame(NamedTuple):
    """One snapshot of a `dump custom` with an orthogonal box."""

    step: int
    bounds: Array  # low and high, for x, y and z
    columns: Columns

    def stack(self, *names: str) -> Array:
        """The named columns side by side, a row an atom."""
        return np.column_stack([self.columns[name] for name in names])


def read_dump(path: str) -> list[Frame]:
    frames = []
    for text in Path(path).read_text().split("ITEM: TIMESTEP\n")[1:]:
        lines = text.splitlines()
        columns = dict(zip(lines[7].split()[2:], np.loadtxt(lines[8:], ndmin=2).T))
        frames.append(Frame(int(lines[0]), np.loadtxt(lines[4:7]), columns))
    return frames


def read_table(path: str) -> Columns:
    """The columns that the last comment line names. Rows of another width are block headers."""
    lines = Path(path).read_text().splitlines()
    names = [line for line in lines if line.startswith("#")][-1].split()[1:]
    rows = [line for line in lines if not line.startswith("#") and len(line.split()) == len(names)]
    if not rows:
        raise SystemExit(f"{path} holds no data: the run was too short")
    return dict(zip(names, np.loadtxt(rows, ndmin=2).T))


def new_figure(width: float, height: float) -> Figure:
    """A figure that needs no display. Sizes are in inches."""
    return Figure(figsize=(width, height), dpi=130, constrained_layout=True)


def save_figure(figure: Figure, path: str) -> None:
    figure.savefig(path)
    print(f"Picture: {Path(path).resolve()}")
