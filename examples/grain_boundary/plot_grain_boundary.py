"""Plots the boundary energies in energies.txt and names the lowest."""

import numpy as np

from example_files import new_figure, read_table, save_figure


def main() -> None:
    scan = read_table("energies.txt")
    dx, dy, energy = scan["dx"], scan["dy"], scan["energy"]
    best = int(np.argmin(energy))
    print(f"Unshifted: {energy[0]:.3f} mJ/m^2")
    print(f"Lowest: {energy[best]:.3f} mJ/m^2, shifted by {dx[best]:.2f}, {dy[best]:.2f} angstrom")

    figure = new_figure(7, 4.5)
    axes = figure.subplots()
    for index, shift in enumerate(np.unique(dy)):
        # Symmetry makes some curves coincide; nested rings keep each one visible.
        axes.plot(dx[dy == shift], energy[dy == shift], "o-", fillstyle="none",
                  markersize=5 + 3 * (index % 4), label=f"{shift:.2f} Å")
    axes.set(xlabel="translation across the tilt axis (Å)", ylabel="boundary energy (mJ/m²)",
             title="Σ5 (310)[001] in aluminium")
    axes.legend(title="along the tilt axis")
    save_figure(figure, "grain_boundary.png")


if __name__ == "__main__":
    main()
