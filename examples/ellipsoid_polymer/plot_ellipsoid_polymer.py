"""Draws ellipsoids.dump, coloured by chain, and plots the size from chains.txt."""

from ellipsoid_picture import draw_ellipsoids
from example_files import new_figure, read_dump, read_table, save_figure


def main() -> None:
    chains = read_table("chains.txt")
    radius = chains["radius"]
    print(f"Radius of gyration: {radius[0]:.2f} at the start, {radius[-1]:.2f} at the end")

    figure = new_figure(11, 5.5)
    picture, history = figure.subplots(1, 2, gridspec_kw={"width_ratios": [3, 2]})
    last = read_dump("ellipsoids.dump")[-1]
    draw_ellipsoids(picture, last, last.columns["mol"] % 20, "tab20")
    history.plot(chains["time"], radius)
    history.set(xlabel="time", ylabel="mean radius of gyration")
    save_figure(figure, "ellipsoid_polymer.png")


if __name__ == "__main__":
    main()
