"""Plots the boundary's energies and the profile of zirconium, and names the extremes of each."""

import numpy as np
from matplotlib.axes import Axes

from example_files import new_figure, read_table, save_figure


def plot_energies(axes: Axes) -> None:
    scan = read_table("energies.txt")
    dx, dy, energy = scan["dx"], scan["dy"], scan["energy"]
    best = int(np.argmin(energy))
    print(f"Unshifted: {energy[0]:.3f} mJ/m^2")
    print(f"Lowest: {energy[best]:.3f} mJ/m^2, shifted by {dx[best]:.2f}, {dy[best]:.2f} angstrom")

    for index, shift in enumerate(np.unique(dy)):
        # Symmetry makes some curves coincide; nested rings keep each one visible.
        axes.plot(dx[dy == shift], energy[dy == shift], "o-", fillstyle="none",
                  markersize=5 + 3 * (index % 4), label=f"{shift:.2f} Å")
    axes.set(xlabel="translation across the tilt axis (Å)", ylabel="boundary energy (mJ/m²)",
             title="Σ5 (310)[001] in copper")
    axes.legend(title="along the tilt axis")


def plot_profile(axes: Axes) -> None:
    layers = read_table("profile.txt")
    height, percent = layers["Coord1"], 100 * layers["v_share"]
    in_grains = percent[np.abs(height) > 15].mean()
    print(f"Zirconium: {percent.max():.1f}% in the richest layer, {in_grains:.1f}% in the grains")

    axes.step(height, percent, where="mid", color="tab:orange")
    axes.set(xlabel="distance from the boundary (Å)", ylabel="zirconium (% of atoms)",
             title="Segregation", ylim=(0, None))


def main() -> None:
    figure = new_figure(10, 4.2)
    left, right = figure.subplots(1, 2)
    plot_energies(left)
    plot_profile(right)
    save_figure(figure, "grain_boundary.png")


if __name__ == "__main__":
    main()
