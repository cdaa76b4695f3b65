"""Draws a snapshot of ellipsoids as seen along y."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection

from example_files import Array, Frame
from nematic_order import rotations


def draw_ellipsoids(axes: Axes, frame: Frame, values: Array, cmap: str) -> EllipseCollection:
    """Paints the particles from back to front, each coloured by its value."""
    position = frame.stack("x", "y", "z")
    back_to_front = np.argsort(-position[:, 1])
    rotation = rotations(frame)[back_to_front]
    diameters = frame.stack("shapex", "shapey", "shapez")[back_to_front]

    # An ellipsoid's outline is the ellipse of the x-z block of its matrix R D^2 R^T.
    half = (rotation * diameters[:, None, :])[:, ::2]
    squares, directions = np.linalg.eigh(half @ half.transpose(0, 2, 1))
    outlines = EllipseCollection(
        np.sqrt(squares[:, 1]), np.sqrt(squares[:, 0]),
        np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1])),
        units="xy", offsets=position[back_to_front, ::2], offset_transform=axes.transData,
        cmap=cmap, edgecolors="black", linewidths=0.3)
    outlines.set_array(values[back_to_front])
    axes.add_collection(outlines)

    margin = diameters.max() / 2 * np.array([-1, 1])
    axes.set(xlim=frame.bounds[0] + margin, ylim=frame.bounds[2] + margin, aspect="equal")
    axes.set_axis_off()
    axes.set_title(f"{len(position):,} ellipsoids at step {frame.step:,}")
    return outlines
