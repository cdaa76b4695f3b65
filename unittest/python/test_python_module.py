"""GALE under LAMMPS's Python module."""

import unittest

from lammps import lammps
from program_case import LIQUID_SYSTEM

LIQUID = LIQUID_SYSTEM + "run 30\n"


class PythonModule(unittest.TestCase):
    def test_instances_one_after_another_give_stocks_energy(self):
        quiet = ["-log", "none", "-screen", "none"]
        stock = lammps(cmdargs=quiet)
        stock.commands_string(LIQUID)
        for _ in range(2):
            gale = lammps(cmdargs=quiet + ["-sf", "gale"])
            gale.command("gale device host")
            gale.commands_string(LIQUID)
            self.assertEqual(gale.extract_global("pair_style"), "lj/cut")
            self.assertEqual(gale.find_pair_neighlist("lj/cut"), -1)
            self.assertAlmostEqual(gale.get_thermo("pe"), stock.get_thermo("pe"), places=11)
            gale.close()
        stock.close()
