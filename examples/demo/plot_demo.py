"""Prints the nematic order of ellipsoids.dump and draws its last snapshot."""

from ellipsoid_picture import draw_ellipsoids
from example_files import new_figure, read_dump, save_figure
from nematic_order import angles_to_director, order_of_frame


def main() -> None:
    frames = read_dump("ellipsoids.dump")
    order = [order_of_frame(frame)[0] for frame in frames]
    print(f"Nematic order parameter: S = {order[-1]:.3f} (0 is isotropic, 1 is aligned)")

    figure = new_figure(11, 5.5)
    picture, history = figure.subplots(1, 2, gridspec_kw={"width_ratios": [3, 2]})
    drawn = draw_ellipsoids(picture, frames[-1], angles_to_director(frames[-1]), "viridis_r")
    drawn.set_clim(0, 90)
    figure.colorbar(drawn, ax=picture, shrink=0.7, label="angle to the director (degrees)")
    history.plot([frame.step for frame in frames], order, "o-")
    history.set(xlabel="step", ylabel="nematic order parameter S", ylim=(0, 1.02))
    save_figure(figure, "demo.png")


if __name__ == "__main__":
    main()
