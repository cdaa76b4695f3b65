"""Each example, shortened, runs GALE's kernels and leaves sensible results."""

import contextlib
import importlib
import io
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from matplotlib.image import imread

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "examples/common"))
sys.path.insert(0, str(ROOT / "examples/water"))
files = importlib.import_module("example_files")
nematic = importlib.import_module("nematic_order")
picture = importlib.import_module("ellipsoid_picture")
water = importlib.import_module("plot_water")


def frame_of(quaternions):
    """Ellipsoids of diameters 1, 1 and 3 at the origin."""
    rows = [[*quaternion, 0, 0, 0, 1, 1, 3] for quaternion in quaternions]
    names = "quatw quati quatj quatk x y z shapex shapey shapez".split()
    return files.Frame(0, np.array([[-2., 2.]] * 3), dict(zip(names, np.array(rows, float).T)))


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [math.cos(half), *(math.sin(half) * np.eye(3)["xyz".index(axis)])]


class Orientations(unittest.TestCase):
    def test_angles_take_no_side(self):
        frame = frame_of([turn("y", 30), turn("y", 210), turn("x", -30), turn("y", 120)])
        np.testing.assert_allclose(nematic.angles_to(frame, [0, 0, 1]), [30, 30, 30, 60])

    def test_outlines_are_projections(self):
        # Upright, seen end on, and leaning toward +x.
        for quaternion, extent in ((turn("z", 0), [[1, 0], [0, 9]]),
                                   (turn("x", 90), [[1, 0], [0, 1]]),
                                   (turn("y", 45), [[5, 4], [4, 5]])):
            figure = files.new_figure(2, 2)
            axes = figure.subplots()
            drawn = picture.draw_ellipsoids(axes, frame_of([quaternion]), np.zeros(1), "viridis")
            figure.draw_without_rendering()
            half = 2 * drawn.get_transforms()[0][:2, :2]
            np.testing.assert_allclose(half @ half.T, extent, atol=1e-6)


class Diffusion(unittest.TestCase):
    def test_a_drifting_random_walk_gives_its_constant(self):
        # 0.25 square angstrom a picosecond is 2.5e-9 m^2/s.
        interval, random = 0.5, np.random.default_rng(1)
        steps = random.normal(0.3, math.sqrt(2 * 0.25 * interval), (200, 1000, 3))
        paths = steps.cumsum(axis=0) + random.normal(0, 0.5, steps.shape)  # rattling adds an offset
        with contextlib.redirect_stdout(io.StringIO()) as screen:
            water.report_diffusion(paths, interval, 0.3)
        found, error, corrected = map(float, re.findall(r"\d\.\d\d", screen.getvalue()))
        self.assertAlmostEqual(found, 2.5, delta=0.06)
        self.assertTrue(0 < error < 0.06, error)
        self.assertAlmostEqual(corrected, found + 0.3, delta=0.011)

    def test_size_correction(self):
        # 2.837297 x 4.141947e-21 J / (6 pi x 0.68e-3 Pa s x 4e-9 m)
        self.assertAlmostEqual(water.size_correction(300, 40), 0.2292, places=4)


class Examples(unittest.TestCase):
    """Runs a copy of the examples from another folder, with spaces in both paths.

    Each run has a `gale check` before it.
    """

    @classmethod
    def setUpClass(cls):
        # Shared, since Matplotlib surveys the fonts for each new one.
        settings = tempfile.TemporaryDirectory(prefix="gale matplotlib ")
        cls.addClassCleanup(settings.cleanup)
        cls.matplotlib = settings.name

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="gale examples ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.copy = self.folder / "the checkout"
        for name in "examples", "potentials":
            shutil.copytree(ROOT / name, self.copy / name)
        for script in self.copy.glob("examples/*/in.*"):
            script.write_text(re.sub(r"^(?=(run|minimize) )", "gale check steps 2 repeat 2\n",
                                     script.read_text(), flags=re.M))
        (self.copy / "tools").mkdir()
        shutil.copy(ROOT / "tools/environment", self.copy / "tools")
        self.environment = {**os.environ, "GALE_ROOT": str(ROOT), "GALE_OPTIONS": "device host",
                            "MPLCONFIGDIR": self.matplotlib}
        self.environment.pop("GALE_OUTPUT", None)

    def launch(self, name, **variables):
        arguments = [word for key, value in variables.items() for word in ("-var", key, str(value))]
        return subprocess.run([self.copy / "examples" / name / "run", *arguments], cwd=self.folder,
                              env=self.environment, capture_output=True, text=True, timeout=600)

    def run_example(self, name, log_line, **variables):
        done = self.launch(name, **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.output = self.folder / self.environment.get("GALE_OUTPUT", f"gale-{name}")
        log = (self.output / "log.lammps").read_text()
        self.assertEqual(set(re.findall(r"^GALE check: (.*)", log, re.M)), {"PASS"})
        lines = re.findall(r"^GALE: \S+ on .*", log, re.M)
        self.assertTrue(lines)
        for line in lines:
            self.assertTrue(line.removeprefix("GALE: ").startswith(log_line), line)
        return done.stdout

    def table(self, name):
        return files.read_table(self.output / name)

    def assert_coloured(self, name):
        pixels = imread(self.output / name)[:, :, :3]
        self.assertGreater(np.count_nonzero(np.ptp(pixels, axis=2) > 0.2), 200)

    def test_demo(self):
        text = self.run_example("demo", "gayberne on host, double, resident", n=2, steps=200)
        frames = files.read_dump(self.output / "ellipsoids.dump")
        self.assertEqual((len(frames), frames[-1].step), (21, 200))
        np.testing.assert_array_equal(frames[-1].stack("shapex", "shapey", "shapez"),
                                      [[1, 1, 3]] * 288)
        samples = self.table("order.txt")
        self.assertAlmostEqual(samples["order"][0], 1)
        order = samples["order"][-1]
        director = [samples[name][-1] for name in ("nx", "ny", "nz")]
        cosines = np.cos(np.radians(nematic.angles_to(frames[-1], director)))
        self.assertAlmostEqual(order, np.mean(1.5 * cosines ** 2 - 0.5), places=4)
        self.assertTrue(0.7 < order < 0.97, order)
        self.assertIn(f"S = {order:.3f}", text)
        self.assert_coloured("demo.png")
        self.assert_coloured("liquid_crystal.png")

    def test_nematic_transition(self):
        self.run_example("nematic_transition", "gayberne on host, double, resident",
                         n=2, steps=240, points=2, low=0.30, high=0.32)
        stages = self.table("order.txt")
        np.testing.assert_allclose(stages["density"], [0.30, 0.32, 0.30])
        self.assertEqual(np.argmax(stages["pressure"]), 1)
        self.assertTrue(np.all((0.3 < stages["order"]) & (stages["order"] < 0.9)), stages)
        # A thermostat that counted the spin about the long axis would give 1.5.
        self.assertAlmostEqual(stages["temperature"].mean(), 1.25, delta=0.1)
        self.assert_coloured("nematic_transition.png")

    def test_sheared_cell(self):
        self.run_example("sheared_cell", "gayberne on host, double, resident",
                         warm=200, steps=1200, speed=2)
        self.assertNotIn("GALE note", (self.output / "log.lammps").read_text())
        flow = self.table("flow.txt")
        self.assertGreater(np.corrcoef(flow["z"], flow["vx"])[0, 1], 0.8)
        director = self.table("director.txt")
        self.assertLess(abs(director["tilt"][0]), 5)
        self.assertGreater(director["tilt"][-1], 10)
        self.assert_coloured("sheared_cell.png")

    def test_freedericksz(self):
        self.run_example("freedericksz", "gayberne on host, double, resident",
                         n=3, layers=4, warm=500, steps=2500, field=12, temperature=1.3)
        self.assertNotIn("GALE note", (self.output / "log.lammps").read_text())
        director = self.table("director.txt")
        self.assertLess(director["tilt"][:5].mean(), 20)
        self.assertGreater(director["tilt"][-5:].mean(), 60)
        self.assert_coloured("freedericksz.png")

    def test_silicon_conductivity(self):
        text = self.run_example("silicon_conductivity", "sw on host, double, resident",
                                n=3, warm=1000, steps=4000)
        self.assertAlmostEqual(self.table("temperature.txt")["temperature"].mean(), 1000, delta=150)
        self.assertTrue(0 < float(re.search(r"K: (\S+) \+-", text)[1]) < 200, text)
        self.assert_coloured("silicon_conductivity.png")

    def test_ellipsoid_polymer(self):
        self.run_example("ellipsoid_polymer", "gayberne on host, double, resident",
                         n=2, beads=12, steps=2000)
        chains = self.table("chains.txt")
        straight = 1.2 * math.sqrt((12 ** 2 - 1) / 12)
        self.assertAlmostEqual(chains["radius"][0], straight, places=4)
        self.assertTrue(2 < chains["radius"][-1] < 0.95 * straight, chains["radius"][-1])
        for motion in "translation", "rotation":
            self.assertAlmostEqual(chains[motion][30:].mean(), 2, delta=0.3)
        last = files.read_dump(self.output / "ellipsoids.dump")[-1]
        np.testing.assert_array_equal(last.columns["mol"], np.repeat(np.arange(1, 9), 12))
        box = np.diff(last.bounds).ravel()
        bonds = np.diff(last.stack("x", "y", "z").reshape(8, 12, 3), axis=1)
        lengths = np.linalg.norm(bonds - box * np.round(bonds / box), axis=2)
        np.testing.assert_allclose(lengths, 1.2, atol=0.5)
        self.assert_coloured("ellipsoid_polymer.png")

    def test_grain_boundary(self):
        self.run_example("grain_boundary", "eam/fs on host, double, resident",
                         nx=2, ny=1, xshifts=2, yshifts=1, solute=0.01, steps=3000)
        scan = self.table("energies.txt")
        np.testing.assert_allclose(scan["energy"], [979.685, 979.143], atol=0.01)
        np.testing.assert_array_less(scan["force"], 1e-4)
        layers = self.table("profile.txt")
        near = np.abs(layers["Coord1"]) < 6
        self.assertGreater(layers["v_share"][near].mean(), 2 * layers["v_share"][~near].mean())
        self.assert_coloured("grain_boundary.png")

    def test_polycrystal(self):
        self.run_example("polycrystal", "eam/alloy on host, double, resident",
                         size=30, warm=50, steps=200)
        self.assertIn("200 steps, 2 host visits (dump 1 2)",
                      (self.output / "log.lammps").read_text())
        curve = self.table("curve.txt")
        self.assertAlmostEqual(curve["strain"][-1], 0.1)
        # Copper's Young's modulus is between 67 and 191 GPa, by the direction.
        self.assertTrue(67 < np.polyfit(curve["strain"][:10], curve["stress"][:10], 1)[0] < 191)
        self.assertGreater(curve["hcp"][-1], 2 * curve["hcp"][0])
        pattern = files.read_dump(self.output / "structure.dump")[-1].columns["c_structure"]
        self.assertAlmostEqual(np.mean(pattern == 2), curve["hcp"][-1], places=5)
        self.assert_coloured("polycrystal.png")

    def test_molten_salt(self):
        text = self.run_example("molten_salt", "lj/cut/coul/dsf on host, double, resident",
                                n=3, warm=300, steps=500)
        self.assertAlmostEqual(float(re.search(r"peak: (\S+)", text)[1]), 2.75, delta=0.15)
        self.assertAlmostEqual(float(re.search(r"number: (\S+)", text)[1]), 5.2, delta=0.7)
        rdf = self.table("rdf.txt")
        # A crystal would leave gaps between its shells.
        np.testing.assert_allclose(rdf["g_NaCl"][rdf["r"] > 5], 1, atol=0.6)
        self.assert_coloured("molten_salt.png")

    def test_water_in_a_chosen_folder(self):
        self.environment["GALE_OUTPUT"] = "my results/water"
        text = self.run_example("water", "lj/cut/coul/long on host, double, resident",
                                n=4, warm=300, steps=200, every=20)
        state = self.table("state.txt")
        self.assertAlmostEqual(state["temperature"].mean(), 300, delta=40)
        self.assertAlmostEqual(state["energy"].mean(), -10.9, delta=0.8)
        self.assertAlmostEqual(float(re.search(r"Density: (\S+)", text)[1]), 1, delta=0.08)
        self.assertGreater(np.ptp(state["density"]), 0.005)
        self.assertAlmostEqual(float(re.search(r"peak: (\S+)", text)[1]), 2.75, delta=0.1)
        rdf = self.table("rdf.txt")
        self.assertAlmostEqual(np.interp(2.4, rdf["r"], rdf["n_OH"]), 1.9, delta=0.15)
        self.assertIn("Diffusion constant: needs over 50 ps", text)
        self.assert_coloured("water.png")

    def test_water_at_a_fixed_volume_with_a_single_sample(self):
        text = self.run_example("water", "lj/cut/coul/long on host, double, resident",
                                n=4, warm=5, steps=5, ensemble="nvt")
        self.assertIn("Density: 0.9970 g", text)
        self.assertNotIn("host forces", text)

    def test_silica(self):
        text = self.run_example("silica", ("buck/coul/long on host, double, resident",
                                           "table on host, double, resident"),
                                n=2, melt=600, cool=900, steps=100)
        peaks = [float(peak) for peak in re.findall(r"peak: (\S+)", text)]
        np.testing.assert_allclose(peaks, [1.62, 2.6, 3.13], rtol=0.03)
        self.assertAlmostEqual(float(re.search(r"silicon: (\S+)", text)[1]), 4, delta=0.2)
        rdf = self.table("rdf.txt")
        # The crystal has no Si-Si distance between 3.1 and 5 angstrom.
        self.assertGreater(rdf["g_SiSi"][(rdf["r"] > 4) & (rdf["r"] < 4.6)].mean(), 0.3)
        cooling = self.table("cooling.txt")
        self.assertGreater(np.corrcoef(cooling["temperature"], cooling["energy"])[0, 1], 0.9)
        self.assert_coloured("silica.png")

    def test_silicas_walls_stop_the_collapse(self):
        self.launch("silica", n=1, melt=0, cool=10, steps=50)
        sections = re.split(r"\nN 1000.*\n", (self.folder / "gale-silica/walls.table").read_text())
        bks = (18003.7572, 4.87318, 133.5381, -2.88), (1388.773, 2.76, 175, 1.44)
        for section, (a, b, c, charges) in zip(sections[1:], bks, strict=True):
            _, r, wall, _ = np.loadtxt(section.splitlines()[1:1001]).T
            energy = wall + a * np.exp(-b * r) - c / r ** 6 + 14.399645 * charges / r
            np.testing.assert_array_less(np.diff(energy), 0)

    def test_melt(self):
        text = self.run_example("melt", ("soft on host, double, resident",
                                         "lj/cut on host, double, resident"),
                                n=6, beads=12, push=1000, warm=3000, steps=10000)
        size = self.table("size.txt")["size"]
        self.assertAlmostEqual(size[0], 0.85 ** (-2 / 3) * (12 ** 2 - 1) / 12, places=3)
        self.assertAlmostEqual(float(re.search(r"gyration: (\S+)", text)[1]), 2.75, delta=0.35)
        self.assertAlmostEqual(float(re.search(r"to 100: (\S+)", text)[1]), 0.63, delta=0.15)
        msd = self.table("msd.txt")
        # Free flight at the thermal speed, which a chain's centre has a twelfth of, squared.
        self.assertAlmostEqual(msd["beads"][0] / 0.01 ** 2, 3, delta=0.4)
        self.assertAlmostEqual(msd["centres"][0] / 0.01 ** 2, 3 / 12, delta=0.12)
        self.assertNotIn("WARNING", (self.output / "log.lammps").read_text())
        self.assert_coloured("melt.png")

    def test_a_lammps_error_stops_the_script(self):
        done = self.launch("demo", n=0)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("ERROR", done.stdout)
        self.assertFalse((self.folder / "gale-demo/demo.png").exists())

    def test_every_example_is_listed(self):
        for script in (ROOT / "examples").glob("*/run"):
            self.assertIn(f"({script.parent.name}/)", (ROOT / "examples/README.md").read_text())
            self.assertTrue(os.access(script, os.X_OK), script)


if __name__ == "__main__":
    unittest.main()
