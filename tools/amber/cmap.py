"""The correction maps of a backbone's torsions, as in ff19SB, for fix cmap."""

from typing import Any, NamedTuple

from .errors import Refusal

RESOLUTION = 24  # grid points along each angle


class CrossTerm(NamedTuple):
    """Five bonded atoms, and a grid from -180 degrees in which the second torsion runs fastest."""

    atoms: tuple[Any, ...]
    grid: tuple[float, ...]


def check_maps(sections: dict[str, list[Any]]) -> None:
    """ParmEd passes over maps that are incomplete."""
    if not any(name.startswith("CMAP_") for name in sections):
        return
    terms, maps = sections["CMAP_COUNT"]
    if others := set(sections["CMAP_RESOLUTION"]) - {RESOLUTION}:
        raise Refusal(f"a CMAP has {min(others)} points a side, and fix cmap takes {RESOLUTION}")
    sizes = {f"CMAP_PARAMETER_{n + 1:02}": RESOLUTION**2 for n in range(maps)}
    for name, size in {**sizes, "CMAP_INDEX": 6 * terms}.items():
        if len(sections[name]) != size:
            raise ValueError(f"section {name} has {len(sections[name])} values, not {size}")


def cross_terms(parm: Any) -> list[CrossTerm]:
    return [
        CrossTerm((c.atom1, c.atom2, c.atom3, c.atom4, c.atom5), tuple(c.type.grid))
        for c in parm.cmaps
    ]


def map_file(grids: dict[tuple[float, ...], int]) -> str:
    lines = ["# From amber2gale, in kcal/mol. Each row has one phi, and both angles start at -180."]
    for grid, n in grids.items():
        lines += ["", f"# type {n}"]
        lines += [
            " ".join(f"{value:.15g}" for value in grid[start:start + RESOLUTION])
            for start in range(0, len(grid), RESOLUTION)
        ]
    return "\n".join([*lines, ""])
