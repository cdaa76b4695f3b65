"""LAMMPS with GALE loaded.

    import gale
    lmp = gale.lammps(cmdargs=["-log", "none"])
    lmp.file("in.anything")
"""

from .home import EXAMPLES, HOME
from .instance import lammps, lammps_module

__all__ = ["EXAMPLES", "HOME", "lammps", "lammps_module"]
