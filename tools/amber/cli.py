"""The command line of amber2gale."""

import argparse
import math
import os
import shlex
import sys
from pathlib import Path

from .errors import Refusal
from .output import write_all

SATURATED = 5.0  # mol/L, about that of NaCl
CONCENTRATED = 1.0


def molarity(text: str) -> float:
    """A number of mol/L, or one with the unit M or mM."""
    number = text.removesuffix("mM") if text.endswith("mM") else text.removesuffix("M")
    value = float(number) / (1000 if text.endswith("mM") else 1)
    if not (math.isfinite(value) and value >= 0):
        raise argparse.ArgumentTypeError(f"needs a concentration of zero or more, not {text}")
    if value > SATURATED and number == text:
        raise argparse.ArgumentTypeError(
            f"{value:g} mol/L is more than water dissolves. Did you mean {value:g}mM, which is "
            f"{value / 1000:g}? To insist, write {value:g}M"
        )
    return value


def element_choice(text: str) -> tuple[str, str]:
    atom_type, _, symbol = text.rpartition("=")
    if not (atom_type and symbol):
        raise argparse.ArgumentTypeError(f"needs TYPE=SYMBOL, such as CT=C, not {text}")
    return atom_type, symbol


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="amber2gale",
        description="Writes a LAMMPS data file, and an input that minimizes and then runs an "
        "Amber system: in its periodic box if it has one, or else in Generalized Born solvent.",
    )
    parser.add_argument("prmtop", metavar="PRMTOP", type=Path, help="Amber topology")
    parser.add_argument(
        "coordinates", metavar="COORDS", type=Path, help="Amber inpcrd or restart, text or NetCDF"
    )
    parser.add_argument(
        "--model",
        choices=("hct", "obc1", "obc2", "gbn2"),
        help="implicit solvent, for a topology with no box: Amber's igb = 1, 2, 5 and 8",
    )
    parser.add_argument(
        "--salt",
        metavar="MOLAR",
        type=molarity,
        default=0.0,
        help="implicit 1:1 salt in mol/L, or with a unit as in 150mM (default 0)",
    )
    parser.add_argument(
        "--keep-radii",
        action="store_true",
        help="use the topology's own Born radii, as Amber does, and not the model's",
    )
    parser.add_argument(
        "--repartition",
        action="store_true",
        help="move mass to the hydrogens outside water, for a step of 4 fs",
    )
    parser.add_argument(
        "--element",
        metavar="TYPE=SYMBOL",
        type=element_choice,
        action="append",
        default=[],
        help="the element of an Amber atom type; may be repeated",
    )
    parser.add_argument(
        "--allow-long-bonds",
        action="store_true",
        help="accept bonds over twice, or under half, their rest length",
    )
    parser.add_argument(
        "--output",
        metavar="PREFIX",
        default="",
        help="write PREFIX.data and PREFIX.in (default: PRMTOP's name, in the current folder)",
    )
    return parser.parse_args()


def run_command(script: Path) -> str:
    """The shell command that runs an input, which looks for its data in the current folder."""
    command = shlex.join([os.environ.get("GALE_LMP", "lmp"), "-in", script.name])
    if plugins := os.environ.get("LAMMPS_PLUGIN_PATH"):
        command = f"LAMMPS_PLUGIN_PATH={shlex.quote(plugins)} {command}"
    if script.parent != Path():
        command = f"cd {shlex.quote(str(script.parent))} && {command}"
    return command


def check_solvent(options: argparse.Namespace, periodic: bool) -> None:
    given = [name for name in ("model", "salt", "keep_radii") if getattr(options, name)]
    if periodic and given:
        raise Refusal(
            f"{options.prmtop}: it describes a periodic box, and --{given[0].replace('_', '-')} is "
            "for implicit solvent. Leave that out, or remove the solvent and the box, as ParmEd's "
            "'strip :WAT nobox' does"
        )
    if not periodic and not options.model:
        raise Refusal(
            f"{options.prmtop}: it has no periodic box, so it needs implicit solvent: add --model "
            "with hct, obc1, obc2 or gbn2"
        )


def convert(options: argparse.Namespace) -> None:
    # These need ParmEd. Importing them here keeps --help and the message for its absence working.
    from .born import RADIUS_SETS, Born, assign_born
    from .cmap import map_file
    from .coordinates import check_bonds, read_coordinates
    from .data_file import data_file
    from .elements import bound_hydrogens
    from .hydrogens import constrain
    from .input_script import implicit_script, periodic_script, shared_parts
    from .limits import is_periodic
    from .prmtop import read_prmtop
    from .topology import Topology
    from .water import find_waters

    folder, name = os.path.split(options.output)
    name = name or options.prmtop.stem
    data, script = Path(folder, f"{name}.data"), Path(folder, f"{name}.in")

    notes: list[str] = []
    parm = read_prmtop(options.prmtop)
    periodic = is_periodic(parm.parm_data)
    check_solvent(options, periodic)
    positions, edges = read_coordinates(options.coordinates, parm)
    long_bond = check_bonds(positions, parm, options.allow_long_bonds, notes)
    elements = dict(options.element)
    born: list[Born] = [()] * len(parm.atoms)
    if not periodic:
        born = assign_born(parm, options.model, options.keep_radii, elements, notes)
    hydrogens = bound_hydrogens(parm, elements)
    waters = find_waters(parm, hydrogens, notes)
    held, timestep = constrain(parm, hydrogens, waters, options.repartition, notes)
    topology = Topology(parm, born, waters, held)

    charge = round(sum(atom.charge for atom in parm.atoms), 3) + 0.0  # never -0
    parts = shared_parts(name, topology, timestep, long_bond, periodic)
    if periodic:
        purpose, commands = "a periodic box", periodic_script(parts, topology)
        if charge:
            notes.append(f"the net charge is {charge:g}, which PPPM offsets with a uniform one")
    else:
        radii = "the topology's" if options.keep_radii else RADIUS_SETS[options.model]
        purpose = f"lj/coul/gbsa {options.model} ({radii} radii)"
        commands = implicit_script(parts, options.model, options.salt)
    if options.salt > CONCENTRATED:
        notes.append(f"the salt is {options.salt:g} mol/L; write {options.salt:g}mM for millimolar")
    texts = {data: data_file(topology, positions, edges, purpose), script: commands}
    if topology.maps:
        maps = Path(folder, f"{name}.cmap")
        texts[maps] = map_file(topology.maps)
        notes.append(f"the input reads the {len(topology.maps)} CMAP grids from {maps}")
    write_all(texts, keep=(options.prmtop, options.coordinates))

    for note in notes:
        print(f"Note: {note}.")
    print(f"Wrote {data} ({len(topology.ids)} atoms, net charge {charge:g}) and {script}. To run:")
    print(f"    {run_command(script)}")


def main() -> int:
    options = parse_arguments()
    try:
        convert(options)
    except Refusal as refusal:
        cause = str(refusal)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ModuleNotFoundError as error:
        cause = (
            f"{sys.executable} lacks the module {error.name}: install ParmEd (on Debian, "
            "python3-parmed), or set GALE_PYTHON to a Python that has it"
        )
    else:
        return 0
    print("amber2gale: error:", " ".join(cause.splitlines()), file=sys.stderr)
    return 1
