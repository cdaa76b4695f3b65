"""Orientational order of ellipsoids whose long axis is the body's z."""

import numpy as np

from example_files import Array, Frame


def rotations(frame: Frame) -> Array:
    """Each particle's rotation matrix, from body to space."""
    quaternions = frame.stack("quatw", "quati", "quatj", "quatk")
    w, x, y, z = (quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)).T
    return np.array([
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]).transpose(2, 0, 1)


def order_of_moments(moments: Array) -> tuple[float, Array]:
    """The largest eigenvalue S of Q = (3 <uu> - 1) / 2, and its eigenvector, the director."""
    values, vectors = np.linalg.eigh(1.5 * moments - 0.5 * np.eye(3))
    return float(values[-1]), vectors[:, -1]


def order_of_frame(frame: Frame) -> tuple[float, Array]:
    """The order parameter S and the director of a snapshot."""
    axes = rotations(frame)[:, :, 2]
    return order_of_moments(axes.T @ axes / len(axes))


def angles_to_director(frame: Frame) -> Array:
    """Each particle's angle to the director, from 0 to 90 degrees."""
    cosines = np.abs(rotations(frame)[:, :, 2] @ order_of_frame(frame)[1])
    return np.asarray(np.degrees(np.arccos(np.minimum(cosines, 1))))
