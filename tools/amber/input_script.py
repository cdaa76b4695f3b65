"""Formats the LAMMPS input that minimizes a converted system and then runs it."""

import math
import re

from .errors import Refusal
from .topology import Role, Topology

VARIABLES = """\
# Override a variable on the command line, as in -var steps 50000.
variable       steps       index 10000
variable       temperature index 300       # K
variable       iterations  index 500       # of the minimizer, at most
variable       every       index 100       # steps between lines of thermo output
variable       frames      index 1000      # steps between frames of the trajectory
variable       seed        index 4928
variable       constraints index hydrogen  # the bonds that SHAKE holds: hydrogen, water or none
if             "${{constraints}} == hydrogen" then "variable timestep index {timestep}"
variable       timestep    index 1         # fs"""

BONDED = """\
bond_style     harmonic
angle_style    harmonic
dihedral_style fourier
special_bonds  amber
{read}"""

READ = "read_data      {data}"
READ_WITH_MAPS = """\
fix            cmap all cmap {maps}
read_data      {data} fix cmap crossterm CMAP"""

IMPLICIT = """\
# From amber2gale: minimization, then Langevin dynamics in Generalized Born solvent.
{variables}
variable       surface     index none      # nonpolar term: none or ace
variable       gap         index 100       # angstrom of empty box in the trajectories

suffix         gale
units          real
atom_style     full
boundary       s s s

# kappa is for {salt:g} mol/L of salt at 298.15 K.
pair_style     lj/coul/gbsa {model} none kappa {kappa:.15g} surface ${{surface}}
pair_modify    mix arithmetic
{bonded}
neighbor       2.0 nsq
{ghosts}
# Readers take a trajectory's box for a periodic cell, so it must stay well clear of the atoms.
# A shrink-wrapped face keeps its distance from them: 1e-4 of the length that the box is given here.
variable       far equal 2500*v_gap
change_box     all x delta -${{far}} ${{far}} y delta -${{far}} ${{far}} &
                   z delta -${{far}} ${{far}} units box

# ecoul includes the polar solvation energy, and evdwl the nonpolar one.
compute        solvation all pair lj/coul/gbsa
compute        gyration all gyration
thermo_style   custom step time temp pe ebond eangle edihed{cmap} evdwl ecoul &
               c_solvation[1] c_solvation[2] c_gyration
thermo_modify  colname c_solvation[1] Polar colname c_solvation[2] Nonpolar colname c_gyration Rg
thermo         ${{every}}

{start}
fix            move all nve

# With no cutoff, rebuilding the lists only refits the box.
neigh_modify   every 20 delay 0 check yes
dump           trajectory all custom ${{frames}} {text} id type x y z
dump_modify    trajectory sort id
dump           dcd all dcd ${{frames}} {dcd}
run            ${{steps}}
write_data     {final}
"""

PERIODIC = """\
# From amber2gale: minimization, then Langevin dynamics in a periodic box.
{variables}
variable       ensemble    index npt       # or nvt
variable       pressure    index 1         # bar
variable       cutoff      index 9         # angstrom
variable       accuracy    index 1e-5      # of PPPM's forces

suffix         gale
units          real
atom_style     full
boundary       p p p

pair_style     {pair} ${{cutoff}}
pair_modify    mix arithmetic tail yes
{bonded}
kspace_style   {kspace} ${{accuracy}}
neighbor       2.0 bin
{reach}{ghosts}
thermo_style   custom step time temp press density pe ebond eangle edihed{cmap} evdwl ecoul elong
thermo         ${{every}}

{start}
variable       atmospheres equal v_pressure/1.01325
if             "${{ensemble}} == npt" then &
                 "fix move all nph iso ${{atmospheres}} ${{atmospheres}} 1000 flip no" &
               elif "${{ensemble}} == nvt" "fix move all nve" &
               else "print 'ERROR: ensemble must be npt or nvt'" "quit 1"

neigh_modify   every 2 delay 0 check yes
dump           dcd all dcd ${{frames}} {dcd}
dump_modify    dcd unwrap yes  # keeps molecules whole
run            ${{steps}}
write_data     {final}
"""

START = """\
minimize       0 1e-2 ${{iterations}} $(10*v_iterations)
reset_timestep 0 time 0
timestep       ${{timestep}}

# SHAKE must come after the thermostat's forces, and before a barostat.
fix            bath all langevin ${{temperature}} ${{temperature}} 1000 ${{seed}}
if             "${{constraints}} == hydrogen" then {hydrogen} &
               elif "${{constraints}} == water" {water} &
               elif "${{constraints}} != none" &
                 "print 'ERROR: constraints must be hydrogen, water or none'" "quit 1"
velocity       all create ${{temperature}} ${{seed}} mom yes rot {spin} dist gaussian"""


def kappa(salt: float) -> float:
    """The inverse Debye length, per angstrom, of `salt` mol/L in water at 298.15 K.

    The factor 0.73 stands in for the layer that ions cannot enter: Srinivasan, Trevathan, Beroza
    and Case, Theor. Chem. Acc. 101, 426 (1999).
    """
    return 0.73 * 50.33355 * math.sqrt(salt / (78.5 * 298.15))


def quoted(name: str) -> str:
    """Quotes a file name, so that LAMMPS finds no variable, comment or second word in it."""
    # LAMMPS mangles what is not ASCII, and has no escape for three double quotes.
    if not (name.isascii() and name.isprintable()) or '"""' in name:
        raise Refusal(f"a LAMMPS input cannot name the file {name!r}: choose a name with --output")
    if '"' not in name:
        return f'"{name}"'
    return f'"""./{name}"""'  # ./ keeps a leading quote apart from the opening ones


def shake_commands(topology: Topology, *roles: Role) -> str:
    """The branch of an `if` that holds water rigid, and the bonds with these roles too."""
    bonds = topology.types_with("bond", Role.WATER, Role.FOUR_SITE, *roles)
    angles = topology.types_with("angle", Role.WATER, Role.FOUR_SITE)
    # The H-H bonds of rigid water are at rest, and would only cost time.
    commands = [f"delete_bonds all bond {n}" for n in topology.types_with("bond", Role.BRACE)]
    if bonds:
        words = ["b", *bonds, *(["a", *angles] if angles else [])]
        commands.append(f"fix rigid all shake 1e-6 100 0 {' '.join(map(str, words))}")
    commands = commands or ["print 'SHAKE has no bond to hold'"]
    return " ".join(f'&\n{"":17}"{command}"' for command in commands)


def shared_parts(
    name: str, topology: Topology, timestep: int, long_bond: float, periodic: bool
) -> dict[str, str]:
    """For the input of NAME.data, which it expects in the folder where LAMMPS runs.

    `long_bond` is the length of the longest overstretched bond, or 0.
    """
    ghosts = f"comm_modify    cutoff {3 * long_bond + 2:.0f}  # for the long bonds\n"
    results = re.sub(r"[*%]", "_", name)  # wildcards in the names of files that LAMMPS writes
    read = READ_WITH_MAPS if topology.maps else READ
    files = {"data": quoted(f"{name}.data"), "maps": quoted(f"{name}.cmap")}
    return {
        "variables": VARIABLES.format(timestep=timestep),
        "bonded": BONDED.format(read=read.format(**files)),
        "cmap": " f_cmap" if topology.maps else "",
        "ghosts": ghosts if long_bond else "",
        "start": START.format(
            hydrogen=shake_commands(topology, Role.HYDROGEN),
            water=shake_commands(topology),
            spin="no" if periodic else "yes",
        ),
        "text": quoted(f"{results}.lammpstrj"),
        "dcd": quoted(f"{results}.dcd"),
        "final": quoted(f"{results}.final.data") + ("" if topology.mixes else " pair ij"),
    }


def implicit_script(parts: dict[str, str], model: str, salt: float) -> str:
    return IMPLICIT.format(model=model, salt=salt, kappa=kappa(salt), **parts)


def periodic_script(parts: dict[str, str], topology: Topology) -> str:
    if not topology.four_site:
        return PERIODIC.format(pair="lj/cut/coul/long", kspace="pppm", reach="", **parts)
    water = topology.four_site[0]
    types = [topology.type_of(water.oxygen), topology.type_of(water.hydrogens[0])]
    types += topology.types_with("bond", Role.FOUR_SITE)
    types += topology.types_with("angle", Role.FOUR_SITE)
    pair = f"lj/cut/tip4p/long {' '.join(map(str, types))} {water.site_bond.type.req:.15g}"
    reach = "comm_modify    cutoff $(v_cutoff+3.5)  # the skin, and room for a water's hydrogens\n"
    return PERIODIC.format(pair=pair, kspace="pppm/tip4p", reach=reach, **parts)
