"""Turns Amber's table of A/r^12 - B/r^6 coefficients into epsilon and sigma."""

import math
from itertools import product
from typing import Any, NamedTuple

from .errors import Refusal, describe


class LennardJones(NamedTuple):
    epsilon: float  # kcal/mol
    sigma: float  # angstrom


Table = dict[tuple[int, int], LennardJones]


def lennard_jones(parm: Any) -> Table:
    """The parameters of every ordered pair of the Lennard-Jones indices (nb_idx) in use."""
    examples = {atom.nb_idx: atom for atom in parm.atoms}
    return {
        (i, j): pair_parameters(parm, examples[i], examples[j])
        for i, j in product(examples, repeat=2)
    }


def pair_parameters(parm: Any, first: Any, second: Any) -> LennardJones:
    sections = parm.parm_data
    position = parm.ptr("NTYPES") * (first.nb_idx - 1) + second.nb_idx - 1
    atoms = f"{describe(first)} and {describe(second)}"
    try:
        index = sections["NONBONDED_PARM_INDEX"][position]
        kind = "HBOND" if index < 0 else "LENNARD_JONES"
        a, b = (sections[f"{kind}_{name}"][abs(index) - 1] for name in ("ACOEF", "BCOEF"))
    except IndexError as error:
        raise Refusal(f"damaged: it has no Lennard-Jones entry for {atoms}") from error
    if a == 0 and b == 0:  # hydroxyl hydrogens, and the empty 10-12 entry of water
        return LennardJones(0.0, 0.0)
    if index < 0:
        raise Refusal(f"10-12 hydrogen bond terms, as between {atoms}, are not supported")
    if a <= 0 or b <= 0:
        raise Refusal(
            f"the Lennard-Jones term of {atoms} (A {a:g}, B {b:g}) has no epsilon and sigma"
        )
    return LennardJones(b * b / (4 * a), (a / b) ** (1 / 6))


def follows_mixing_rule(table: Table) -> bool:
    """Whether Lorentz-Berthelot mixing gives the whole table, up to a prmtop's nine digits."""
    for (i, j), pair in table.items():
        epsilon = math.sqrt(table[i, i].epsilon * table[j, j].epsilon)
        sigma = (table[i, i].sigma + table[j, j].sigma) / 2
        if not math.isclose(pair.epsilon, epsilon, rel_tol=1e-7):
            return False
        if epsilon > 0 and not math.isclose(pair.sigma, sigma, rel_tol=1e-7):
            return False
    return True
