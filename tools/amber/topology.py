"""Sorts a system's atoms and bonded terms into LAMMPS's numbered types."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from .born import Born
from .cmap import cross_terms
from .lennard_jones import follows_mixing_rule, lennard_jones
from .water import Water

Key = TypeVar("Key", bound=Hashable)


class Role(Enum):
    """What the input singles out, and what therefore shares a type with nothing else."""

    PLAIN = auto()
    HYDROGEN = auto()  # a bond that SHAKE holds, outside water
    WATER = auto()  # the O-H bond and the angle of three-site water
    FOUR_SITE = auto()  # the same, and the atoms, of four-site water
    BRACE = auto()  # water's H-H bond


class AtomType(NamedTuple):
    """Atoms share a LAMMPS type only if they agree in all of this."""

    name: str
    mass: float
    lj_index: int
    born: Born
    role: Role


class TermType(NamedTuple):
    coefficients: tuple[float, ...]
    role: Role = Role.PLAIN


class Term(NamedTuple):
    """A bond, angle or dihedral."""

    atoms: tuple[Any, ...]
    type: TermType


def number(keys: Iterable[Key]) -> dict[Key, int]:
    """Numbers the distinct keys from 1, in order of appearance."""
    return {key: n for n, key in enumerate(dict.fromkeys(keys), start=1)}


def role_of(water: Water) -> Role:
    return Role.FOUR_SITE if water.site else Role.WATER


def bond_terms(parm: Any, waters: Sequence[Water], held: Collection[int]) -> list[Term]:
    roles = {id(parm.atoms[i].bonds[0]): Role.HYDROGEN for i in held}
    roles |= {id(arm): role_of(water) for water in waters for arm in water.arms}
    roles |= {id(water.brace): Role.BRACE for water in waters if water.brace}
    absent = {id(water.site_bond) for water in waters}
    return [
        Term((b.atom1, b.atom2), TermType((b.type.k, b.type.req), roles.get(id(b), Role.PLAIN)))
        for b in parm.bonds if id(b) not in absent
    ]


def angle_terms(parm: Any, waters: Sequence[Water]) -> list[Term]:
    """SHAKE holds water by an angle and not by an H-H bond, so it gets one that has no energy."""
    roles = {id(water.angle): role_of(water) for water in waters if water.angle}
    return [
        Term((a.atom1, a.atom2, a.atom3),
             TermType((a.type.k, a.type.theteq), roles.get(id(a), Role.PLAIN)))
        for a in parm.angles
    ] + [
        Term((w.hydrogens[0], w.oxygen, w.hydrogens[1]),
             TermType((0, w.braced_angle()), role_of(w)))
        for w in waters if not w.angle
    ]


def dihedral_terms(parm: Any) -> list[Term]:
    """One fourier dihedral for all of Amber's terms on four atoms. Impropers have the same form."""
    series: dict[tuple[int, ...], list[tuple[float, ...]]] = defaultdict(list)
    for d in parm.dihedrals:
        if d.type.phi_k != 0:  # Amber needs such a term only to carry a 1-4 pair
            atoms = tuple(atom.idx for atom in (d.atom1, d.atom2, d.atom3, d.atom4))
            series[min(atoms, atoms[::-1])].append((d.type.phi_k, abs(d.type.per), d.type.phase))
    return [
        Term(tuple(parm.atoms[i] for i in atoms),
             TermType((len(terms), *(value for term in sorted(terms) for value in term))))
        for atoms, terms in series.items()
    ]


class Topology:
    """The system as LAMMPS sees it: four-site water has three atoms, and its charge on O."""

    def __init__(
        self, parm: Any, born: Sequence[Born], waters: Sequence[Water], held: Collection[int]
    ) -> None:
        self.four_site = [water for water in waters if water.site]
        self.atoms = [atom for atom in parm.atoms if atom.mass > 0]
        self.ids = number(atom.idx for atom in self.atoms)
        self.charges = {atom.idx: atom.charge for atom in self.atoms}
        self.charges |= {water.oxygen.idx: water.site.charge for water in self.four_site}

        apart = {atom.idx for water in self.four_site for atom in (water.oxygen, *water.hydrogens)}
        self.kinds = {
            a.idx: AtomType(a.type, a.mass, a.nb_idx, born[a.idx],
                            Role.FOUR_SITE if a.idx in apart else Role.PLAIN)
            for a in self.atoms
        }
        self.atom_types = number(self.kinds.values())
        self.lennard_jones = lennard_jones(parm)
        self.mixes = follows_mixing_rule(self.lennard_jones)

        self.terms = {
            "bond": bond_terms(parm, waters, held),
            "angle": angle_terms(parm, waters),
            "dihedral": dihedral_terms(parm),
        }
        self.term_types = {
            kind: number(term.type for term in terms) for kind, terms in self.terms.items()
        }
        self.cross_terms = cross_terms(parm)
        self.maps = number(term.grid for term in self.cross_terms)

    def type_of(self, atom: Any) -> int:
        return self.atom_types[self.kinds[atom.idx]]

    def types_with(self, kind: str, *roles: Role) -> list[int]:
        """The types of "bond" or of "angle" that have one of the roles."""
        return [n for term_type, n in self.term_types[kind].items() if term_type.role in roles]
