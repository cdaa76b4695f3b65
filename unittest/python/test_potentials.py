"""The parameter sets in potentials/ give the energies of the models that they name."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SETS = ROOT / "potentials"
LMP = os.environ.get("GALE_LMP", str(ROOT / "build/bin/lmp"))
COULOMB = 332.06371  # kcal angstrom / (mol e^2)
WELL = 2 ** (1 / 6) - 1  # from contact to the minimum

# Contact distances and well depths of a parallel pair along x, y and z.
MESOGENS = {
    "gayberne_3_5_2_1.lmp": ((1, 1, 3), (1.6667, 1.6667, 0.3333)),
    "gayberne_4.4_20_1_1.lmp": ((1, 1, 4.4), (2.3136, 2.3136, 0.1157)),
    "gayberne_biaxial.lmp": ((1, 1.5, 2), (1.4150, 0.7075, 0.2830)),
}
# kappa, kappa', mu, nu
UNIAXIAL = {"gayberne_3_5_2_1.lmp": (3, 5, 2, 1), "gayberne_4.4_20_1_1.lmp": (4.4, 20, 1, 1)}
# Charge of H, epsilon and sigma of O, O-H length, H-O-H angle
WATERS = {
    "water_spce.lmp": (0.4238, 0.1553, 3.166, 1.0, 109.47),
    "water_tip3p.lmp": (0.417, 0.1521, 3.1507, 0.9572, 104.52),
}
# Rmin/2 and epsilon of Na+, then of Cl-
IONS = {
    "nacl_jc_spce.lmp": ((1.212, 0.3526418), (2.711, 0.0127850)),
    "nacl_jc_tip3p.lmp": ((1.369, 0.0874393), (2.513, 0.0355910)),
}


def gay_berne(kappa, kappa_prime, mu, nu, first, second, separation):
    """The 1981 formula, which shares no algebra with LAMMPS's matrix form."""
    r = np.linalg.norm(separation)
    a, b, c = first @ separation / r, second @ separation / r, first @ second

    def anisotropy(chi):
        return 1 - chi / 2 * ((a + b) ** 2 / (1 + chi * c) + (a - b) ** 2 / (1 - chi * c))

    chi = (kappa ** 2 - 1) / (kappa ** 2 + 1)
    chi_prime = (kappa_prime ** (1 / mu) - 1) / (kappa_prime ** (1 / mu) + 1)
    depth = (1 - (chi * c) ** 2) ** (-nu / 2) * anisotropy(chi_prime) ** mu
    gap = r - anisotropy(chi) ** -0.5 + 1
    return 4 * depth * (gap ** -12 - gap ** -6)


def include(name):
    return f'include "{SETS / name}"\n'


def two_atoms(units, style, box="1 box"):
    return (f"units {units}\natom_style {style}\nregion box block -20 20 -20 20 -20 20\n"
            f"create_box {box}\ncreate_atoms 1 single 0 0 0\ncreate_atoms 1 single 5 0 0\n")


def place(separation):
    return "set atom 2 x {:.15g} y {:.15g} z {:.15g}\n".format(*separation)


def pair_of(first, second, distance):
    return f"set atom 1 type {first}\nset atom 2 type {second}\n" + place((distance, 0, 0))


class ParameterSets(unittest.TestCase):
    def energies(self, setup, cases):
        """The pair's energy after each case's commands, from GALE's kernels, and the output."""
        script = setup + "thermo_modify norm no\n" + "".join(
            case + 'run 0 post no\nprint "energy = $(pe:%.15g)"\n' for case in cases)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in").write_text(script)
            done = subprocess.run(
                [LMP, "-sf", "gale", "-in", "in"], cwd=folder, capture_output=True, text=True,
                env={**os.environ, "GALE_OPTIONS": "device host"}, timeout=120)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"GALE: \S+ on host, double")
        values = [float(word) for word in re.findall(r"^energy = (\S+)", done.stdout, re.M)]
        self.assertEqual(len(values), len(cases))
        return np.array(values), done.stdout

    def test_every_set_is_tested_and_listed(self):
        names = {path.name for path in SETS.glob("*.lmp")}
        self.assertEqual(names, {*MESOGENS, *WATERS, *IONS})
        for name in names:
            self.assertIn(f"`{name}`", (SETS / "README.md").read_text())

    def test_contact_distances_and_well_depths(self):
        for name, (contacts, depths) in MESOGENS.items():
            with self.subTest(name):
                cases = [place(axis * (contact + gap)) for axis, contact in zip(np.eye(3), contacts)
                         for gap in (0, WELL - 0.01, WELL, WELL + 0.01)]
                energy, _ = self.energies(two_atoms("lj", "ellipsoid") + include(name), cases)
                touching, inside, bottom, outside = energy.reshape(3, 4).T
                np.testing.assert_allclose(touching, 0, atol=1e-10)
                np.testing.assert_allclose(-bottom, depths, atol=5e-5)
                np.testing.assert_array_less(bottom, np.minimum(inside, outside))

    def test_uniaxial_sets_follow_the_original_formula(self):
        # The second particle is turned about x; the first case is the cross, of unit depth.
        poses = [(90, (1 + WELL, 0, 0)), (90, (0, 0, 3.3)), (35, (1.1, 0.8, 1.4)),
                 (120, (-0.7, 2.1, 1.9))]
        cases = [f"set atom 2 quat 1 0 0 {angle}\n" + place(at) for angle, at in poses]
        for name, model in UNIAXIAL.items():
            with self.subTest(name):
                energy, _ = self.energies(two_atoms("lj", "ellipsoid") + include(name), cases)
                expected = []
                for angle, at in poses:
                    turn = math.radians(angle)
                    axis = np.array([0, -math.sin(turn), math.cos(turn)])
                    expected.append(gay_berne(*model, np.eye(3)[2], axis, np.array(at)))
                np.testing.assert_allclose(energy, expected, rtol=1e-9)
                self.assertAlmostEqual(energy[0], -1)

    def test_water_sites_and_geometry(self):
        for name, (q, epsilon, sigma, length, angle) in WATERS.items():
            with self.subTest(name):
                setup = two_atoms("real", "full", "2 box bond/types 1 angle/types 1")
                r = 2 ** (1 / 6) * sigma
                cases = [pair_of(i, j, r) + include(name) for i, j in ((1, 1), (1, 2), (2, 2))]
                cases[-1] += "write_coeff coefficients\nshell cat coefficients\n"
                energy, output = self.energies(setup + "pair_style lj/cut/coul/cut 10\n", cases)
                expected = COULOMB * q * q / r * np.array([4, -2, 1]) - [epsilon, 0, 0]
                np.testing.assert_allclose(energy, expected, rtol=1e-9)
                self.assertRegex(output, rf"bond_coeff 1 {length:g}\s")
                self.assertRegex(output, rf"angle_coeff 1 {angle:g}\s")

    def test_ion_pairs_have_their_minimum_at_rmin(self):
        for name, ions in IONS.items():
            with self.subTest(name):
                cases, expected = [], []
                for i, j in (0, 0), (0, 1), (1, 1):
                    r = ions[i][0] + ions[j][0]
                    cases.append(pair_of(i + 1, j + 1, r) + include(name))
                    expected.append((-1) ** (i + j) * COULOMB / r
                                    - math.sqrt(ions[i][1] * ions[j][1]))
                setup = two_atoms("real", "charge", "2 box") + "pair_style lj/cut/coul/cut 10\n"
                np.testing.assert_allclose(self.energies(setup, cases)[0], expected, rtol=1e-9)

    def test_ions_join_water_on_other_types(self):
        setup = (two_atoms("real", "full", "4 box bond/types 1 angle/types 1")
                 + "pair_style lj/cut/coul/cut 10\nvariable sodium index 3\n"
                 + "variable chloride index 4\n")
        r = 1.212 + 3.166 * 2 ** (-5 / 6)
        case = pair_of(1, 3, r) + include("water_spce.lmp") + include("nacl_jc_spce.lmp")
        self.assertAlmostEqual(self.energies(setup, [case])[0][0],
                               -0.8476 * COULOMB / r - math.sqrt(0.1553 * 0.3526418))


if __name__ == "__main__":
    unittest.main()
