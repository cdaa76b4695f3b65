"""Reads an Amber topology, and makes sure that it is whole."""

import io
import math
import re
from pathlib import Path
from typing import Any

from parmed.amber import AmberFormat, AmberParm
from parmed.exceptions import ParmedError

from .cmap import check_maps
from .errors import Refusal
from .formats import TOPOLOGY, refuse_foreign
from .limits import check_sections, check_topology

# ParmEd reports a malformed file by whichever of these its parser runs into.
PARSER_ERRORS = (
    ParmedError, ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError
)

# Before Amber 7 a topology had no section names: a title, the counts as 12I6, then all the tables.
OLD_FORMAT = re.compile(r".*\n([ \d]{5}\d){12} *\n")
OLD_VALUES_PER_LINE = {int: 12, float: 5, str: 20}


def read_prmtop(path: Path) -> Any:
    """Returns the ParmEd AmberParm of a file whose every term LAMMPS can reproduce."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        if not text.lstrip().startswith("%VERSION"):
            refuse_foreign(path.read_bytes(), TOPOLOGY)
        parm = parse(text)
        check_topology(parm)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal
    return parm


def read_old_sections(text: str) -> Any:
    lines = text.rstrip().splitlines()
    raw = AmberFormat()
    try:
        raw.rdparm_old(lines)
    except PARSER_ERRORS as error:
        section = raw.flag_list[-1]
        raise Refusal(f"an old-format topology, truncated or damaged after {section}") from error
    check_sections(raw.parm_data)
    used = 0
    for name, values in raw.parm_data.items():
        kind = raw.formats[name].type
        used += max(1, math.ceil(len(values) / OLD_VALUES_PER_LINE[kind]))
        if kind is str:
            values[:] = [value.strip() for value in values]
    if len(lines) > used:  # no count announces them
        raise Refusal(
            f"an old-format topology that goes on after line {used}, as those with "
            "polarizabilities or LES do, which are not supported"
        )
    return raw


def read_sections(text: str) -> Any:
    if text.startswith(("%FLAG", "%COMMENT")):
        text = "%VERSION\n" + text
    if not text.startswith("%VERSION"):
        raise Refusal(f"not {TOPOLOGY}: it has neither %VERSION nor the old format's counts")
    raw = AmberFormat()
    try:
        raw.rdparm_slow(io.StringIO(text))
    except PARSER_ERRORS as error:
        section = raw.flag_list[-1] if raw.flag_list else "%VERSION"
        raise Refusal(f"truncated or damaged in section {section}: {error}") from error
    check_sections(raw.parm_data)
    check_end(raw, text.splitlines()[-1])
    return raw


def parse(text: str) -> Any:
    try:
        raw = read_old_sections(text) if OLD_FORMAT.match(text) else read_sections(text.strip())
        check_values(raw.parm_data)
        check_maps(raw.parm_data)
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
    # Radii are optional, but tleap never stops between their three sections.
    follower = {"RADIUS_SET": "RADII", "RADII": "SCREEN"}.get(last, "IROTAT")
    for name in ("AMBER_ATOM_TYPE", follower):
        if name not in raw.parm_data:
            raise ValueError(f"the file ends with section {last} and has no section {name}")
    for name in ("AMBER_ATOM_TYPE", "ATOMIC_NUMBER", "RADII", "SCREEN"):
        if name in raw.parm_data and (count := len(raw.parm_data[name])) != atoms:
            raise ValueError(f"section {name} has {count} values for {atoms} atoms")
    if "CMAP_COUNT" not in raw.parm_data and "XC" in raw.parm_data["AMBER_ATOM_TYPE"]:
        raise ValueError(f"it has ff19SB's atom type XC, and ends with {last}, before any CMAP")
