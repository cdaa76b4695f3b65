"""Refuses the topologies whose energy the LAMMPS input would not reproduce."""

import math
from collections import Counter
from itertools import islice
from typing import Any

from .errors import Refusal, describe
from .lennard_jones import lennard_jones

Pair = tuple[int, int]

# By the beginning of a section's name.
FOREIGN_SECTIONS = {
    "CTITLE": "CHAMBER (CHARMM) topologies are not supported",
    "CHARMM_": "CHAMBER (CHARMM) topologies are not supported",
    "AMOEBA_": "AMOEBA topologies are not supported",
    "LENNARD_JONES_CCOEF": "12-6-4 Lennard-Jones terms are not supported: use 12-6 ions",
    "LENNARD_JONES_DCOEF": "12-6-4 Lennard-Jones terms are not supported: use 12-6 ions",
    "LENNARD_JONES_14_": "separate 1-4 Lennard-Jones parameters are not supported",
    "POLARIZABILITY": "polarizable force fields are not supported",
    "POL_GAUSS_": "polarizable force fields are not supported",
    "LES_": "locally enhanced sampling (LES) topologies are not supported",
}

# By position in POINTERS: IFPERT and IFCAP.
FOREIGN_POINTERS = {
    20: "perturbed (free energy) topologies are not supported",
    29: "solvent caps are not supported",
}
IFBOX, NUMEXTRA = 27, 30
EXTRA_POINTS = "extra points (virtual sites) are supported only in four-site water, in a box"


def is_periodic(sections: dict[str, list[Any]]) -> bool:
    return any(sections["POINTERS"][IFBOX:IFBOX + 1])


def check_sections(sections: dict[str, list[Any]]) -> None:
    """Judges the raw sections, since ParmEd cannot build an AmberParm from some of these files."""
    for prefix, cause in FOREIGN_SECTIONS.items():
        if any(name.startswith(prefix) for name in sections):
            raise Refusal(cause)
    if any(sections.get("IPOL", [])):
        raise Refusal(FOREIGN_SECTIONS["POLARIZABILITY"])
    for position, cause in FOREIGN_POINTERS.items():
        if any(sections["POINTERS"][position:position + 1]):
            raise Refusal(cause)
    if any(sections["POINTERS"][NUMEXTRA:NUMEXTRA + 1]) and not is_periodic(sections):
        raise Refusal(EXTRA_POINTS)


def check_topology(parm: Any) -> None:
    if not parm.atoms:
        raise Refusal("it has no atoms")
    for atom in parm.atoms:
        if atom.mass <= 0 and not is_periodic(parm.parm_data):
            raise Refusal(f"{describe(atom)} has no mass: {EXTRA_POINTS}")
    for periodicity in parm.parm_data["DIHEDRAL_PERIODICITY"]:  # ParmEd's own copy is truncated
        if periodicity != round(periodicity):
            raise Refusal(f"a dihedral has the periodicity {periodicity:g}, not a whole number")
    lennard_jones(parm)
    check_special_pairs(parm)


def partner(bond: Any, atom: Any) -> Any:
    """ParmEd's bond_partners would not do: it adds pairs with extra points that have no bond."""
    return bond.atom2 if bond.atom1 is atom else bond.atom1


def bonds_apart(parm: Any) -> dict[Pair, int]:
    """The length of the shortest path for each pair i < j that is at most three bonds apart."""
    partners = [{partner(bond, atom).idx for bond in atom.bonds} for atom in parm.atoms]
    apart = {}
    for i in range(len(partners)):
        seen, shell = {i}, {i}
        for length in (1, 2, 3):
            shell = {k for j in shell for k in partners[j]} - seen
            seen |= shell
            apart.update({(i, j): length for j in shell if i < j})
    return apart


def excluded_pairs(parm: Any) -> set[Pair]:
    entries = iter(parm.parm_data["EXCLUDED_ATOMS_LIST"])
    return {
        (min(i, j - 1), max(i, j - 1))
        for i, count in enumerate(parm.parm_data["NUMBER_EXCLUDED_ATOMS"])
        for j in islice(entries, count)
        if j > 0  # 0 stands for an empty list
    }


def scaled_pairs(parm: Any) -> Counter[Pair]:
    """How often Amber adds each 1-4 pair: once for every dihedral term that is not flagged."""
    pairs: Counter[Pair] = Counter()
    for dihedral in parm.dihedrals:
        if dihedral.ignore_end or dihedral.improper:
            continue
        first, last = sorted((dihedral.atom1.idx, dihedral.atom4.idx))
        scee, scnb = dihedral.type.scee, dihedral.type.scnb
        if not (math.isclose(scee, 1.2, rel_tol=1e-7) and math.isclose(scnb, 2, rel_tol=1e-7)):
            raise Refusal(
                f"the 1-4 scaling of {describe_pair(parm, (first, last))} is SCEE {scee:g}, "
                f"SCNB {scnb:g}; only 1.2 and 2, for all pairs, are supported"
            )
        pairs[first, last] += 1
    return pairs


def check_special_pairs(parm: Any) -> None:
    """Amber lists its excluded and scaled pairs. LAMMPS derives them from the bonds alone."""
    apart = bonds_apart(parm)
    if differing := excluded_pairs(parm) ^ apart.keys():
        pair = min(differing)
        state = "are not excluded" if pair in apart else "are excluded"
        raise Refusal(
            f"{describe_pair(parm, pair)} {state}, but LAMMPS's exclusions are exactly the pairs "
            "up to three bonds apart"
        )
    scaled = scaled_pairs(parm)
    for pair in sorted(scaled.keys() | apart.keys()):
        expected = int(apart.get(pair) == 3)
        if scaled[pair] != expected:
            raise Refusal(
                f"{describe_pair(parm, pair)} count {scaled[pair]} times as a 1-4 pair, but "
                f"LAMMPS, which goes by the bonds, would count {expected}"
            )


def describe_pair(parm: Any, pair: Pair) -> str:
    return " and ".join(describe(parm.atoms[i]) for i in pair)
