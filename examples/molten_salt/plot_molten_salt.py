"""Plots the radial distribution functions in rdf.txt and describes the first shell."""

import numpy as np

from example_files import new_figure, read_table, save_figure


def main() -> None:
    rdf = read_table("rdf.txt")
    r, unlike = rdf["r"], rdf["g_NaCl"]
    peak = int(np.argmax(unlike))
    edge = peak + int(np.argmin(unlike[peak:2 * peak]))
    print(f"First Na-Cl peak: {r[peak]:.2f} angstrom")
    print(f"Coordination number: {rdf['n_NaCl'][edge]:.2f} within {r[edge]:.2f} angstrom")

    figure = new_figure(7, 4.5)
    axes = figure.subplots()
    for first, second in ("Na", "Cl"), ("Na", "Na"), ("Cl", "Cl"):
        axes.plot(r, rdf[f"g_{first}{second}"], label=f"{first}–{second}")
    axes.axhline(1, color="grey", linewidth=0.5)
    axes.set(xlabel="r (Å)", ylabel="g(r)", title="Molten NaCl")
    axes.legend()
    save_figure(figure, "molten_salt.png")


if __name__ == "__main__":
    main()
