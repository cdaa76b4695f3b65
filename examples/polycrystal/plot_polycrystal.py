"""Draws the first and the last frame of structure.dump, and the stress against the strain."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection

from example_files import Frame, new_figure, read_dump, read_table, save_figure

FCC, HCP, OTHER = "#a9d8a0", "#d7301f", "#2c4a7c"
DIAMETER = 2.4  # angstrom


def draw_atoms(axes: Axes, frame: Frame) -> None:
    """Looks along the columns, with the defects in front."""
    pattern = frame.columns["c_structure"]
    for colour, chosen in (FCC, pattern == 1), (OTHER, pattern > 2), (HCP, pattern == 2):
        axes.add_collection(EllipseCollection(
            DIAMETER, DIAMETER, 0, units="xy", offsets=frame.stack("x", "y")[chosen],
            offset_transform=axes.transData, facecolors=colour))
    axes.set(xlim=frame.bounds[0], ylim=frame.bounds[1], aspect="equal", xticks=[], yticks=[])


def main() -> None:
    curve, frames = read_table("curve.txt"), read_dump("structure.dump")
    strain = 100 * curve["strain"]
    peak = int(np.argmax(curve["stress"]))
    print(f"Highest stress: {curve['stress'][peak]:.2f} GPa, at a strain of {strain[peak]:.1f}%")
    print(f"Atoms in hcp: from {curve['hcp'][0]:.1%} to {curve['hcp'][-1]:.1%}")

    figure = new_figure(11, 3.6)
    first, last, plot = figure.subplots(1, 3)
    draw_atoms(first, frames[0])
    first.set(title="at the start", xlabel="fcc is green, hcp red, all else blue")
    draw_atoms(last, frames[-1])
    last.set_title(f"after a strain of {strain[-1]:.0f}%")
    plot.plot(strain, curve["stress"], color="black")
    plot.set(xlabel="strain (%)", ylabel="stress (GPa)")
    faults = plot.twinx()
    faults.plot(strain, 100 * curve["hcp"], color=HCP)
    faults.set_ylabel("atoms in hcp (%)", color=HCP)
    save_figure(figure, "polycrystal.png")


if __name__ == "__main__":
    main()
