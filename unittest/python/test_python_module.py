"""GALE under LAMMPS's Python module."""

import unittest

from lammps import lammps

LIQUID = """
units lj
lattice fcc 0.8
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.5 5 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
run 30
"""


class PythonModule(unittest.TestCase):
    def test_instances_one_after_another_give_stocks_energy(self):
        quiet = ["-log", "none", "-screen", "none"]
        stock = lammps(cmdargs=quiet)
        stock.commands_string(LIQUID)
        for _ in range(2):
            gale = lammps(cmdargs=quiet + ["-sf", "gale"])
            gale.command("gale device host")
            gale.commands_string(LIQUID)
            self.assertEqual(gale.extract_global("pair_style"), "lj/cut/gale")
            self.assertEqual(gale.find_pair_neighlist("lj/cut/gale"), -1)
            self.assertAlmostEqual(gale.get_thermo("pe"), stock.get_thermo("pe"), places=11)
            gale.close()
        stock.close()
