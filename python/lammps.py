"""Makes `import lammps` give the module of the LAMMPS that GALE was built for.

It is a file and not a package so that it takes nothing from another LAMMPS that pip has installed
in the same place. Python then prefers that one.
"""

import sys

import gale

del sys.modules[__name__]
gale.lammps_module()
