"""Renders the last snapshot of ellipsoids.dump as a lit close-up, coloured by orientation."""

from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray
from PIL import Image

from example_files import Array, Frame, read_dump
from nematic_order import angles_to, rotations

WIDTH, HEIGHT = 1120, 320  # of the picture
OVERSAMPLING = 2
PIXELS = 26 * OVERSAMPLING  # to a unit of length
DEPTH = 5.0  # of the slab that is drawn
COLOURS = LinearSegmentedColormap.from_list(
    "tilt", ["#2563c9", "#22a6d6", "#6fd8c0", "#ffd75e", "#ff8a3c", "#ef3e4a"])


def camera() -> Array:
    """Rows: right, down and away. The box's z, where the director starts, lies nearly across."""
    right, down = np.array([0.05, 0.28, 0.96]), np.array([0.2, 1.0, -0.3])
    away = np.cross(right, down)
    axes = np.array([right, np.cross(away, right), away])
    return np.asarray(axes / np.linalg.norm(axes, axis=1, keepdims=True))


def in_view(frame: Frame, margin: float) -> tuple[Array, NDArray[np.intp]]:
    """The periodic images in the slab before the camera: their places, and whose they are."""
    half = np.array([WIDTH, HEIGHT]) * OVERSAMPLING / PIXELS / 2 + margin
    edges = frame.bounds[:, 1] - frame.bounds[:, 0]
    reach = int(np.ceil(np.linalg.norm([*half, DEPTH]) / edges.min()))
    shifts = edges * np.array(list(product(range(-reach, reach + 1), repeat=3)))
    places = (frame.stack("x", "y", "z") - frame.bounds.mean(axis=1) + shifts[:, None]) @ camera().T
    seen = np.all(np.abs(places) < [*half, DEPTH / 2], axis=2)
    return places[seen], np.nonzero(seen)[1]


def cast_rays(frame: Frame) -> tuple[Array, Array, Array]:
    """For each pixel: the depth of the nearest surface, its normal, and its particle's tilt."""
    radii = frame.stack("shapex", "shapey", "shapez") / 2
    scaled = camera() @ rotations(frame) / radii[:, None, :]
    quadrics = scaled @ scaled.transpose(0, 2, 1)  # the surface is r . Q r = 1
    long_axes = rotations(frame)[:, :, 2]
    tilts = angles_to(frame, np.linalg.eigh(long_axes.T @ long_axes)[1][:, -1])

    size = (HEIGHT * OVERSAMPLING, WIDTH * OVERSAMPLING)
    down, right = ((np.arange(count) - count / 2) / PIXELS for count in size)
    depth, normal, tilt = np.full(size, DEPTH), np.zeros((*size, 3)), np.zeros(size)
    for place, particle in zip(*in_view(frame, radii.max())):
        q = quadrics[particle]
        ends = np.outer(np.sqrt(np.diag(np.linalg.inv(q))), [-1, 1]) + place[:, None]
        rows = slice(*np.searchsorted(down, ends[1]))
        columns = slice(*np.searchsorted(right, ends[0]))
        x, y = np.meshgrid(right[columns] - place[0], down[rows] - place[1])
        b = q[0, 2] * x + q[1, 2] * y
        square = b * b - q[2, 2] * (q[0, 0] * x * x + 2 * q[0, 1] * x * y + q[1, 1] * y * y - 1)
        z = -(b + np.sqrt(np.maximum(square, 0))) / q[2, 2]
        hit = (square > 0) & (place[2] + z < depth[rows, columns])
        gradient = np.stack([x, y, z], axis=2)[hit] @ q
        depth[rows, columns][hit] = place[2] + z[hit]
        normal[rows, columns][hit] = gradient / np.linalg.norm(gradient, axis=1, keepdims=True)
        tilt[rows, columns][hit] = tilts[particle]
    return depth, normal, tilt


def light(depth: Array, normal: Array, colour: Array) -> Array:
    """Blinn-Phong shading from the upper left. The light fades with depth."""
    lamp = np.array([-0.35, -0.6, -0.72])
    halfway = lamp + [0, 0, -1]
    diffuse = np.maximum(normal @ lamp, 0)
    gloss = np.maximum(normal @ halfway / np.linalg.norm(halfway), 0) ** 50
    fading = np.clip(1 - (depth + DEPTH / 2) / DEPTH * 1.5, 0, 1) * 0.92 + 0.08
    lit = colour * (0.3 + 0.85 * diffuse)[..., None] + 0.45 * gloss[..., None]
    return np.asarray(np.clip(lit * fading[..., None], 0, 1))


def main() -> None:
    depth, normal, tilt = cast_rays(read_dump("ellipsoids.dump")[-1])
    # Few hues and a palette keep the file small.
    pixels = light(depth, normal, COLOURS(np.round(tilt / 10) / 6)[..., :3])
    picture = Image.fromarray(np.round(255 * pixels).astype(np.uint8)).reduce(OVERSAMPLING)
    picture.quantize(128).save("liquid_crystal.png", optimize=True)
    print(f"Picture: {Path('liquid_crystal.png').resolve()}")


if __name__ == "__main__":
    main()
