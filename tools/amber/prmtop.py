"""Reads an Amber topology, and makes sure that it is whole."""

import io
import math
from pathlib import Path
from typing import Any

from parmed.amber import AmberFormat, AmberParm
from parmed.exceptions import ParmedError

from .errors import Refusal
from .limits import check_sections, check_topology

# ParmEd reports a malformed file by whichever of these its parser runs into.
PARSER_ERRORS = (
    ParmedError, ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError
)


def read_prmtop(path: Path) -> Any:
    """Returns the ParmEd AmberParm of a file whose every term LAMMPS can reproduce."""
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    try:
        parm = parse(text)
        check_topology(parm)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal
    return parm


def parse(text: str) -> Any:
    if not text.startswith("%VERSION"):
        raise Refusal("not an Amber topology: it does not begin with %VERSION")
    raw = AmberFormat()
    try:
        raw.rdparm_slow(io.StringIO(text))
    except PARSER_ERRORS as error:
        section = raw.flag_list[-1] if raw.flag_list else "%VERSION"
        raise Refusal(f"truncated or damaged in section {section}: {error}") from error
    try:
        check_sections(raw.parm_data)
        check_values(raw.parm_data)
        check_end(raw, text.splitlines()[-1])
        return AmberParm.from_rawdata(raw)
    except KeyError as error:
        raise Refusal(f"truncated or damaged: section {error.args[0]} is missing") from error
    except PARSER_ERRORS as error:
        raise Refusal(f"truncated or damaged: {error}") from error


def check_values(sections: dict[str, list[Any]]) -> None:
    for name, values in sections.items():
        if any(isinstance(value, float) and not math.isfinite(value) for value in values):
            raise ValueError(f"section {name} holds a number that is not finite")
    for name in ("ATOM_NAME", "AMBER_ATOM_TYPE", "RESIDUE_LABEL"):  # copied into the data file
        if not "".join(sections.get(name, [])).isprintable():
            raise ValueError(f"section {name} holds a control character")


def check_end(raw: Any, last_line: str) -> None:
    """Finds cuts that ParmEd misses. One near the end may have taken CMAP terms with it."""
    last = raw.flag_list[-1]
    if last_line.startswith("%"):
        raise ValueError(f"the file ends before the values of section {last}")
    layout = raw.formats[last]
    if getattr(layout, "type", str) is not str and len(last_line) % layout.itemlen != 0:
        raise ValueError(f"the file ends inside a number of section {last}")
    atoms = raw.parm_data["POINTERS"][0]
    for name in ("AMBER_ATOM_TYPE", "RADII", "SCREEN"):
        if name not in raw.parm_data:
            raise ValueError(f"the file ends with section {last} and has no section {name}")
        if (count := len(raw.parm_data[name])) != atoms:
            raise ValueError(f"section {name} has {count} values for {atoms} atoms")
