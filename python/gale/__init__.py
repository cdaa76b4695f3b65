"""LAMMPS with GALE loaded.

    import gale
    lmp = gale.lammps(cmdargs=["-log", "none"])
    lmp.file("in.anything")
"""

from .home import EXAMPLES, HOME, LAUNCHER
from .instance import lammps, lammps_module

__all__ = ["EXAMPLES", "HOME", "LAUNCHER", "lammps", "lammps_module"]
