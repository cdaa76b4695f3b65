"""What the tests that start whole programs share. Those inherit none of GALE's variables."""

import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GALE_BUILD"])
LMP = os.environ["GALE_LMP"]
ON_TWO_RANKS = (os.environ["GALE_MPIEXEC"], "-n", "2")

LIQUID_SYSTEM = """
lattice fcc 0.8
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.5 5 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
"""
LIQUID = LIQUID_SYSTEM + "run 5\n"
USED = "GALE: lj/cut on host"
FINISHED = "Loop time of"


class ProgramCase(unittest.TestCase):
    prefix = "gale test "

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=self.prefix)).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def start(self, command: Sequence[object], status: int = 0, stdin: str = "",
              **variables: object) -> str:
        """Both streams of a program, which has to end with this status."""
        environment = {name: value for name, value in os.environ.items()
                       if not name.startswith(("GALE_", "LAMMPS_", "PYTHONPATH"))}
        environment["GALE_OPTIONS"] = "device host"
        environment.update({name: str(value) for name, value in variables.items()})
        done = subprocess.run(list(map(str, command)), cwd=self.folder, env=environment,
                              input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def simulate(self, command: Sequence[object], script: str = LIQUID, status: int = 0,
                 **variables: object) -> str:
        (self.folder / "in script").write_text(script)
        return self.start([*command, "-in", "in script"], status, **variables)

    def the_line_with(self, text: str, screen: str) -> str:
        lines = [line for line in screen.splitlines() if text in line]
        self.assertEqual(len(lines), 1, screen)
        return lines[0]
