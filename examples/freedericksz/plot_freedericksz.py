"""Draws the first and the last snapshot of ellipsoids.dump, and plots director.txt."""

import numpy as np

from ellipsoid_picture import draw_ellipsoids
from example_files import new_figure, read_dump, read_table, save_figure
from nematic_order import angles_to


def main() -> None:
    director = read_table("director.txt")
    frames = read_dump("ellipsoids.dump")
    print(f"At a field of {director['field'][-1]:.2f}, the director in the middle leans "
          f"{director['tilt'][-1]:.0f} degrees from the walls' normal")

    figure = new_figure(12, 4)
    before, after, history = figure.subplots(1, 3)
    for axes, frame, field in (before, frames[0], 0), (after, frames[-1], director["field"][-1]):
        drawn = draw_ellipsoids(axes, frame, angles_to(frame, np.array([0., 0., 1.])), "viridis")
        drawn.set_clim(0, 90)
        axes.set_title(f"h = {field:.2f}")
    figure.colorbar(drawn, ax=after, shrink=0.7, label="angle to the walls' normal (degrees)")
    history.plot(director["field"], director["tilt"])
    history.set(xlabel="field h", ylabel="tilt in the middle (degrees)", ylim=(0, 90))
    save_figure(figure, "freedericksz.png")


if __name__ == "__main__":
    main()
