"""Formats a system as a LAMMPS data file, for real units and atom style full."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from .cell import Array, wrap
from .topology import Topology

BOX_MARGIN = 5.0  # angstrom; without a periodic cell, the input shrink-wraps the box


def row(*values: float) -> str:
    return " ".join(f"{value:.15g}" for value in values)


def section(title: str, rows: Sequence[str]) -> list[str]:
    return ["", title, "", *rows] if rows else []


def pair_section(topology: Topology) -> list[str]:
    types, table = topology.atom_types, topology.lennard_jones
    if topology.mixes:
        rows = [
            f"{row(n, *table[t.lj_index, t.lj_index], *t.born)} # {t.name}"
            for t, n in types.items()
        ]
        return section("Pair Coeffs", rows)
    rows = [
        row(types[a], types[b], *table[a.lj_index, b.lj_index], *(a.born if a == b else ()))
        + f" # {a.name} {b.name}"
        for a, b in combinations_with_replacement(types, 2)
    ]
    return section("PairIJ Coeffs", rows)


def box_lines(positions: Array, edges: Array | None) -> list[str]:
    if edges is None:
        bounds = zip(positions.min(axis=0) - BOX_MARGIN, positions.max(axis=0) + BOX_MARGIN)
        tilts = []
    else:
        bounds = zip((0, 0, 0), edges.diagonal())
        tilts = [edges[1, 0], edges[2, 0], edges[2, 1]]
    lines = [f"{row(*ends)} {axis}lo {axis}hi" for axis, ends in zip("xyz", bounds)]
    return lines + ([f"{row(*tilts)} xy xz yz"] if any(tilts) else [])


def data_file(topology: Topology, positions: Array, edges: Array | None, purpose: str) -> str:
    """`edges` are those of the periodic cell, if there is one."""
    types, ids = topology.atom_types, topology.ids
    places = positions if edges is None else wrap(positions, edges)

    counts = [f"{len(ids)} atoms", f"{len(types)} atom types"]
    coefficients = section("Masses", [f"{row(n, t.mass)} # {t.name}" for t, n in types.items()])
    coefficients += pair_section(topology)
    members = section("Atoms # full", [
        row(ids[a.idx], a.residue.idx + 1, topology.type_of(a), topology.charges[a.idx],
            *places[a.idx]) + f" # {a.residue.name} {a.name}"
        for a in topology.atoms
    ])
    for kind, terms in topology.terms.items():
        kinds = topology.term_types[kind]
        counts += [f"{len(terms)} {kind}s", f"{len(kinds)} {kind} types"]
        coefficients += section(
            f"{kind.title()} Coeffs", [row(n, *t.coefficients) for t, n in kinds.items()]
        )
        members += section(f"{kind.title()}s", [
            row(n, kinds[term.type], *(ids[atom.idx] for atom in term.atoms))
            for n, term in enumerate(terms, start=1)
        ])
    if topology.cross_terms:
        counts.append(f"{len(topology.cross_terms)} crossterms")
        members += section("CMAP", [
            row(n, topology.maps[term.grid], *(ids[atom.idx] for atom in term.atoms))
            for n, term in enumerate(topology.cross_terms, start=1)
        ])

    title = f"From amber2gale, for {purpose}, units real"
    box = box_lines(positions, edges)
    return "\n".join([title, "", *counts, "", *box, *coefficients, *members, ""])
