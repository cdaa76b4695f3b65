"""compute nematic against closed forms, on the host and on the device."""

import math
import os
import unittest

import numpy as np
from lammps import LMP_STYLE_GLOBAL, LMP_TYPE_SCALAR, LMP_TYPE_VECTOR, lammps

ROD, DISC, SPHERE, POINT = (1, 1, 3), (2, 2, 0.7), (1, 1, 1), (0, 0, 0)
UPRIGHT = "0 0 1 0"


def start(*options):
    return lammps(cmdargs=["-log", "none", "-screen", "none", *options])


class Nematic(unittest.TestCase):
    def order(self, particles, keywords="", dimension=3):
        """The vector for particles at rest, each a shape and an axis with an angle in degrees."""
        simulation = start("-sf", "gale")
        self.addCleanup(simulation.close)
        simulation.commands_string(f"""
            gale device {os.environ.get("GALE_TEST_DEVICE", "host")} precision double
            dimension {dimension}
            atom_style ellipsoid
            region box block 0 {5 * len(particles)} 0 5 -2.5 2.5
            create_box {len(particles)} box""")
        for k, (shape, turn) in enumerate(particles, 1):
            simulation.commands_string(f"""
                create_atoms {k} single {5 * k - 1} 1 0
                set type {k} mass 1 shape {" ".join(map(str, shape))}""")
            if shape != POINT:
                simulation.command(f"set type {k} quat {turn}")
        simulation.commands_string(f"""
            pair_style lj/cut 2.0
            pair_coeff * * 1 1
            compute order all nematic {keywords}
            fix sampled all ave/time 1 1 2 c_order[*]
            run 2""")
        self.assertEqual(simulation.extract_global("pair_style"), "lj/cut")
        in_run = [simulation.extract_fix("sampled", LMP_STYLE_GLOBAL, LMP_TYPE_VECTOR, k)
                  for k in range(11)]
        simulation.command("compute fresh all nematic/gale " + keywords)
        simulation.command("run 0")
        after = simulation.numpy.extract_compute("fresh", LMP_STYLE_GLOBAL, LMP_TYPE_VECTOR).copy()
        np.testing.assert_allclose(in_run, after, atol=1e-13)
        self.assertEqual(simulation.extract_compute("fresh", LMP_STYLE_GLOBAL, LMP_TYPE_SCALAR),
                         after[0])
        return after

    def assert_order(self, found, order, director, biaxiality):
        np.testing.assert_allclose(found[:5], [order, *director, biaxiality], atol=1e-13)

    def test_parallel_and_antiparallel_rods_are_fully_ordered(self):
        found = self.order([(ROD, "0 1 0 30"), (ROD, "0 1 0 210")])
        x, z = 0.5, math.sqrt(0.75)
        self.assert_order(found, 1, [x, 0, z], 0)
        np.testing.assert_allclose(found[5:], [-0.125, -0.5, 0.625, 0, 1.5 * x * z, 0], atol=1e-13)

    def test_a_cone_gives_the_second_legendre_polynomial(self):
        turns = "1 0 0 30", "1 0 0 -30", "0 1 0 30", "0 1 0 -30"
        self.assert_order(self.order([(ROD, turn) for turn in turns]), 0.625, [0, 0, 1], 0)

    def test_a_fan_is_biaxial(self):
        found = self.order([(ROD, "0 1 0 30"), (ROD, "0 1 0 -30")])
        self.assert_order(found, 0.625, [0, 0, 1], 1.5 * 0.25)

    def test_three_perpendicular_rods_have_no_order(self):
        found = self.order([(ROD, turn) for turn in ("1 0 0 90", "0 1 0 90", UPRIGHT)])
        np.testing.assert_allclose([found[0], *found[4:]], 0, atol=1e-13)

    def test_the_largest_component_of_the_director_is_positive(self):
        root = math.sqrt(0.5)
        self.assert_order(self.order([(ROD, "0 1 0 -60")]), 1, [math.sqrt(0.75), 0, -0.5], 0)
        self.assert_order(self.order([(ROD, "0 1 0 -45")]), 1, [root, 0, -root], 0)

    def test_the_shape_chooses_the_axis(self):
        for shape, director in ((DISC, [0, 0, 1]), ((0.7, 2, 2), [1, 0, 0]),
                                ((1, 3, 1.2), [0, 1, 0]), ((3, 1, 2.5), [0, 1, 0])):
            self.assert_order(self.order([(shape, UPRIGHT)]), 1, director, 0)

    def test_spheres_count_only_with_a_given_axis_and_points_never(self):
        particles = [(ROD, UPRIGHT), (ROD, UPRIGHT), (SPHERE, "0 1 0 90"), (POINT, "")]
        self.assert_order(self.order(particles), 1, [0, 0, 1], 0)
        self.assert_order(self.order(particles, "axis z"), 0.5, [0, 0, 1], 0.5)
        self.assert_order(self.order(particles, "axis y"), 1, [0, 1, 0], 0)
        np.testing.assert_array_equal(self.order(particles[2:]), 0)

    def test_in_a_plane_the_order_is_the_mean_cosine_of_twice_the_angle(self):
        found = self.order([((3, 1, 1), "0 0 1 50"), ((1, 3, 5), "0 0 1 -80")], dimension=2)
        self.assert_order(found, math.cos(math.radians(40)), [math.sqrt(0.75), 0.5, 0], 0)

    def test_bad_input_is_named(self):
        for setting, words, message in (
                ("atom_style atomic", "", "requires atom style ellipsoid"),
                ("", "axis w", "must be auto, x, y or z, and not w"),
                ("", "axis", "compute nematic axis"),
                ("", "along x", "Unknown compute nematic keyword: along"),
                ("dimension 2", "axis z", "out of the plane")):
            simulation = start()
            self.addCleanup(simulation.close)
            simulation.commands_string(f"""
                atom_style ellipsoid
                {setting}
                region box block 0 1 0 1 -1 1
                create_box 1 box""")
            with self.assertRaisesRegex(Exception, message):
                simulation.command("compute order all nematic " + words)
