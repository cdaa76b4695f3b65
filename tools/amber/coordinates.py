"""Reads Amber coordinates, and makes sure that they belong to the topology."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from parmed.amber import NetCDFRestart

from .cell import Array, cell_edges, make_whole
from .errors import Refusal, describe
from .formats import ONE_FRAME, RESTART, refuse_foreign
from .limits import is_periodic

Position = tuple[float, ...]

FIELD_WIDTH = 12  # Fortran's 6F12.7: neighbors may touch, so splitting at blanks will not do
FIELDS_PER_LINE = 6


def read_coordinates(path: Path, parm: Any) -> tuple[Array, Array | None]:
    """Returns the positions in angstrom, and the cell's edges if the topology is periodic.

    Velocities are ignored. Molecules are whole.
    """
    periodic = is_periodic(parm.parm_data)
    content = path.read_bytes()
    try:
        if content.startswith(b"CDF"):
            values, box = read_netcdf(path)
        else:
            refuse_foreign(content, RESTART)
            lines = content.decode("utf-8-sig", errors="replace").rstrip().splitlines()
            values = read_text(lines)
            box = read_text_box(lines, len(values)) if periodic else []
        positions: list[Position] = list(zip(values[0::3], values[1::3], values[2::3]))
        check_fit(positions, parm)
        if not periodic:
            return np.array(positions), None
        if not box:
            raise Refusal("it has no box, and the topology is periodic")
        edges = cell_edges(box if len(box) > 3 else box + angles_of_topology(parm))
        return make_whole(parm, np.array(positions), edges), edges
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


def read_netcdf(path: Path) -> tuple[list[float], list[float]]:
    """The coordinates, and the box if there is one."""
    try:
        restart = NetCDFRestart.open_old(str(path))
        if restart.Conventions != "AMBERRESTART":
            raise Refusal(f"not {RESTART}, but a NetCDF trajectory: {ONE_FRAME}")
        box = [] if restart.box is None else restart.box.tolist()
        return [float(value) for value in restart.coordinates.flat], box
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Refusal(f"truncated or damaged NetCDF restart: {error}") from error


def read_fields(line: str, number: int, count: int) -> list[float]:
    values = []
    for column in range(count):
        field = line[column * FIELD_WIDTH:(column + 1) * FIELD_WIDTH]
        if len(field) < FIELD_WIDTH:
            raise Refusal(f"truncated or damaged: line {number} is too short")
        try:
            values.append(float(field))
        except ValueError as error:
            raise Refusal(f"line {number} has {field!r} in place of a number") from error
    return values


def read_text(lines: list[str]) -> list[float]:
    """ParmEd's reader puts an atom at the origin when its numbers are cut off or overflow."""
    try:
        atoms = int(lines[1].split()[0])
    except (IndexError, ValueError) as error:
        raise Refusal(f"not {RESTART}: line 2 has no atom count") from error

    values: list[float] = []
    for number, line in enumerate(lines[2:], start=3):
        values += read_fields(line, number, min(FIELDS_PER_LINE, 3 * atoms - len(values)))
    if len(values) < 3 * atoms:
        raise Refusal(f"truncated: it holds {len(values) // 3} of its {atoms} atoms")
    return values


def read_text_box(lines: list[str], values: int) -> list[float]:
    """The box is one line, which follows the `values` coordinates or as many velocities more."""
    block = math.ceil(values / FIELDS_PER_LINE)
    left = len(lines) - 2 - block
    if left in (1, block + 1):
        has_angles = len(lines[-1]) > 3 * FIELD_WIDTH
        return read_fields(lines[-1], len(lines), FIELDS_PER_LINE if has_angles else 3)
    if left not in (0, block):
        raise Refusal("truncated or damaged: the rest of it is neither velocities nor a box")
    return []


def angles_of_topology(parm: Any) -> list[float]:
    """Old restart files have the lengths alone. The topology holds the angle between a and c."""
    shape = parm.ptr("IFBOX")
    if shape not in (1, 2):
        raise Refusal("its box has no angles, and the topology's is triclinic")
    beta = float(parm.parm_data["BOX_DIMENSIONS"][0])
    return [beta] * 3 if shape == 2 else [90.0, beta, 90.0]


def check_fit(positions: list[Position], parm: Any) -> None:
    if len(positions) != len(parm.atoms):
        raise Refusal(
            f"it has {len(positions)} atoms and the topology has {len(parm.atoms)}: "
            "they describe different systems"
        )
    occupants: dict[Position, Any] = {}
    for atom, position in zip(parm.atoms, positions):
        if not all(map(math.isfinite, position)):
            raise Refusal(f"the position of {describe(atom)} is not finite")
        other = occupants.setdefault(position, atom)
        if other is not atom:
            raise Refusal(f"{describe(other)} and {describe(atom)} have the same position")


def check_bonds(positions: Array, parm: Any, allowed: bool, notes: list[str]) -> float:
    """Finds the bonds that are far from their rest length. Returns the longest stretched, or 0."""
    lengths = [
        (math.dist(positions[b.atom1.idx], positions[b.atom2.idx]), b)
        for b in parm.bonds if b.atom1.mass > 0 and b.atom2.mass > 0
    ]
    odd = [(length, b) for length, b in lengths if not b.type.req / 2 <= length <= b.type.req * 2]
    if not odd:
        return 0
    length, bond = max(odd, key=lambda entry: entry[0])
    finding = (
        f"the bond of {describe(bond.atom1)} and {describe(bond.atom2)} is {length:.2f} "
        f"angstrom long in place of {bond.type.req:.2f}"
    )
    if len(odd) > 1:
        finding += f", and {len(odd) - 1} more are under half or over twice their length"
    if not allowed:
        raise Refusal(
            f"{finding}: the coordinates belong to another topology, or the molecule is broken. "
            "To leave that to the minimizer, add --allow-long-bonds"
        )
    notes.append(finding)
    return length if length > bond.type.req else 0
