"""The launcher `gale`, in the form that links to LAMMPS and in the one that hands over to lmp."""

import os
import shutil
from pathlib import Path

from program_case import (BUILD, FINISHED, LIQUID, LIQUID_SYSTEM, LMP, ON_TWO_RANKS, USED,
                          ProgramCase)

EAM = """
units metal
lattice fcc 3.6
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
pair_style eam
pair_coeff 1 1 Cu_u3.eam
run 0
"""
BESIDE = "atom_style charge" + LIQUID_SYSTEM + """
pair_style hybrid/overlay lj/cut 2.5 own/kinked 1.0 2.0
pair_coeff * * lj/cut 1 1
pair_coeff * * own/kinked 1
run 5
"""


class Linked(ProgramCase):
    program = BUILD / "bin/gale"

    def setUp(self) -> None:
        super().setUp()
        self.home = self.folder / "a home"
        (self.home / "bin").mkdir(parents=True)
        self.gale = Path(shutil.copy(self.program, self.home / "bin/gale"))
        (self.home / "bin/lmp").symlink_to(LMP)
        for name in ("plugins", "potentials"):
            (self.home / name).symlink_to(BUILD / name)

    def test_it_gives_the_numbers_of_lmp_with_the_plugin(self) -> None:
        script = LIQUID + 'print "energy $(pe:%.17g)"'
        ours = self.simulate([self.gale], script)
        theirs = self.simulate([LMP, "-sf", "gale"], script, LAMMPS_PLUGIN_PATH=BUILD / "plugins")
        self.assertIn(USED, ours)
        self.assertEqual(self.the_line_with("energy -", ours),
                         self.the_line_with("energy -", theirs))

    def test_it_takes_lmps_arguments_and_standard_input(self) -> None:
        screen = self.start([self.gale, "-var", "words", "two words", "-log", "my log"],
                            stdin=LIQUID + 'print "got ${words}"\n')
        self.assertIn("got two words", screen)
        self.assertIn(USED, (self.folder / "my log").read_text())
        self.assertIn("Installed packages", self.start([self.gale, "-help"]))

    def test_it_works_through_a_link_on_the_path(self) -> None:
        (self.folder / "lmp").symlink_to(self.gale)
        self.assertIn(USED, self.simulate(["lmp"], PATH=f"{self.folder}:{os.environ['PATH']}"))

    def test_it_runs_on_ranks_and_in_partitions(self) -> None:
        screen = self.simulate([*ON_TWO_RANKS, self.gale])
        self.assertIn(USED, screen)
        self.assertIn("on 2 procs", screen)
        self.simulate([*ON_TWO_RANKS, self.gale, "-partition", "2x1"])
        for world in range(2):
            self.assertIn(USED, (self.folder / f"log.lammps.{world}").read_text())

    def test_it_survives_clear(self) -> None:
        screen = self.simulate([self.gale], "clear".join([LIQUID] * 3))
        self.assertEqual(screen.count(USED), 3)
        self.assertNotIn("Overriding", screen)
        if self.program == Linked.program:
            self.assertNotIn("plugin", screen)

    def test_it_finds_lammpss_potentials_after_the_users(self) -> None:
        self.assertIn("GALE: eam on host", self.simulate([self.gale], EAM))
        own = self.folder / "own"
        own.mkdir()
        lines = (BUILD / "potentials/Cu_u3.eam").read_text().splitlines(keepends=True)
        (own / "Cu_u3.eam").write_text("".join(["DATE: 1999-09-09 UNITS: metal\n", *lines[1:]]))
        self.assertIn("1999-09-09", self.simulate([self.gale], EAM, LAMMPS_POTENTIALS=own))

    def test_a_suffix_of_the_users_serves_beside_gales(self) -> None:
        for words in (["-sf", "gale"], ["-suffix", "opt2"], ["-sf", "hybrid", "opt2", "gale"]):
            with self.subTest(words):
                self.assertIn(USED, self.simulate([self.gale, *words]))
        screen = self.simulate([self.gale, "-sf", "hybrid", "gpu", "omp"], status=1)
        self.assertIn("leaves no room for gale", screen)

    def test_a_value_that_looks_like_the_suffix_option_is_none(self) -> None:
        script = LIQUID + 'print "got ${name}"\n'
        for words in (["-var", "name", "-sf"], ["-v", "name", "-sf", "-nocite"],
                      ["-log", "-sf", "-var", "name", "-sf"]):
            with self.subTest(words):
                screen = self.simulate([self.gale, *words], script)
                self.assertIn(USED, screen)
                self.assertIn("got -sf", screen)

    def test_it_works_beside_another_plugin(self) -> None:
        others = self.folder / "others"
        others.mkdir()
        plugin = shutil.copy(BUILD / "plugins/tests/own_pair_plugin.so", others)
        script = BESIDE + 'print "energy $(pe:%.10g)"\n'
        stock = self.simulate([LMP], script, LAMMPS_PLUGIN_PATH=others)
        for start, path in (("", others), (f'plugin load "{plugin}"\n', "")):
            with self.subTest(start):
                screen = self.simulate([self.gale], "clear\n".join([start + script] * 2),
                                       LAMMPS_PLUGIN_PATH=path)
                self.assertEqual(screen.count("on host, double, resident"), 2, screen)
                self.assertEqual(screen.count(self.the_line_with("energy -", stock)), 2)

    def test_an_error_in_the_script_ends_every_rank(self) -> None:
        for launch in ([], ON_TWO_RANKS):
            for script, cause in (("nonsense", "Unknown command"), ("include none", "Cannot open")):
                with self.subTest(launch=launch, script=script):
                    self.assertIn(cause, self.simulate([*launch, self.gale], script, status=1))

    def test_it_runs_nothing_without_the_plugin(self) -> None:
        (self.home / "plugins").unlink()
        screen = self.simulate([self.gale], status=1)
        self.assertRegex(screen, "ERROR: GALE cannot load: .*galeplugin.so")
        self.assertNotIn(FINISHED, screen)

    def test_it_runs_nothing_without_the_styles(self) -> None:
        (self.home / "plugins").unlink()
        (self.home / "plugins").mkdir()
        shutil.copy(BUILD / "plugins/galeplugin.so", self.home / "plugins")
        screen = self.simulate([self.gale], status=1)
        self.assertIn("ERROR: GALE cannot load libgale_styles.so", screen)
        self.assertNotIn(FINISHED, screen)

    def test_it_runs_nothing_in_a_lammps_that_gale_does_not_fit(self) -> None:
        (self.home / "plugins").unlink()
        (self.home / "plugins").symlink_to(BUILD / "unittest/misfits/version/plugins")
        screen = self.simulate([*ON_TWO_RANKS, self.gale], status=1)
        self.assertRegex(self.the_line_with("GALE", screen),
                         "^ERROR: GALE was built for .* 2 Aug 2023")
        self.assertNotIn(FINISHED, screen)

    def test_another_gale_on_the_plugin_path_is_left_out(self) -> None:
        screen = self.simulate([self.gale], LIQUID + "clear" + LIQUID,
                               LAMMPS_PLUGIN_PATH=BUILD / "unittest/misfits/version/plugins")
        self.assertEqual(screen.count(USED), 2)
        self.assertNotIn("was built for", screen)


class Handover(Linked):
    program = BUILD / "unittest/handover"


class MissingPackage(ProgramCase):
    def test_the_error_says_how_to_add_it(self) -> None:
        for script, package in (("pair_style pace", "ML-PACE"), ("atom_style smd", "MACHDYN")):
            screen = self.simulate([*ON_TWO_RANKS, BUILD / "bin/gale"], script, status=1)
            self.assertRegex(self.the_line_with("GALE note:", screen),
                             f"to add the {package} package, .*(--packages .*|PKG_){package}")

    def test_other_errors_get_no_such_note(self) -> None:
        screen = self.simulate([BUILD / "bin/gale"], "pair_style nonsense", status=1)
        self.assertNotIn("GALE note:", screen)
