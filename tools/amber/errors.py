"""What the converter tells a user whose files it cannot convert."""

from typing import Any


class Refusal(Exception):
    """The input cannot be converted. The message names the cause, in one line."""


def describe(atom: Any) -> str:
    """Names a ParmEd atom, counting from 1 as Amber and LAMMPS do."""
    return f"atom {atom.idx + 1} ({atom.name} of {atom.residue.name} {atom.residue.idx + 1})"
