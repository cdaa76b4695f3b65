"""The plugin in a LAMMPS that it was not built for. unittest/Misfits.cmake makes these loaders."""

from pathlib import Path

from program_case import BUILD, FINISHED, LIQUID, LMP, ON_TWO_RANKS, ProgramCase

DIFFERENCES = {
    "version": r"the LAMMPS version 2 Aug 2023, but this LAMMPS has \d+ [A-Z]",
    "update": r"the LAMMPS version (.*) - Update 9, but this LAMMPS has \1",
    "sizes": r"the integer sizes .* 4/4/4, but this LAMMPS has 8/4/4",
    "mpi": r"the MPI library LAMMPS MPI STUBS, but this LAMMPS has (Open MPI|MPICH)",
    "standard": r"C\+\+\d\d, but this LAMMPS was compiled for another C\+\+ standard",
    "member": r"another class layout .* the size of PairLJCut",
    "virtual": r"another class layout .* the virtual functions of ",
    "order": r"another class layout .* the place of the field xy",
}


def misfit(name: str) -> Path:
    return BUILD / "unittest/misfits" / name / "plugins"


class Misfits(ProgramCase):
    def test_a_run_that_does_not_ask_for_gale_goes_on_after_one_line(self) -> None:
        for name, difference in DIFFERENCES.items():
            with self.subTest(name):
                screen = self.simulate([LMP], LAMMPS_PLUGIN_PATH=misfit(name))
                self.assertRegex(self.the_line_with("GALE", screen),
                                 "^GALE is not in use: GALE was built for " + difference)
                self.assertIn(FINISHED, screen)

    def test_the_suffix_stops_the_run(self) -> None:
        for name, difference in DIFFERENCES.items():
            with self.subTest(name):
                screen = self.simulate([LMP, "-sf", "gale"], status=1,
                                       LAMMPS_PLUGIN_PATH=misfit(name))
                self.assertRegex(self.the_line_with("GALE", screen),
                                 "^ERROR: GALE was built for " + difference)
                self.assertNotIn(FINISHED, screen)

    def test_a_script_that_asks_for_gale_stops(self) -> None:
        plugins = misfit("version")
        minimize = LIQUID.replace("run 5", "minimize 0 0 2 2")
        for script, path in (("suffix gale" + LIQUID, plugins), ("suffix gale" + minimize, plugins),
                             (f'plugin load "{plugins}/galeplugin.so"' + LIQUID, "")):
            with self.subTest(script):
                screen = self.simulate([LMP], script, status=1, LAMMPS_PLUGIN_PATH=path)
                self.assertIn("ERROR: GALE was built for", screen)
                self.assertNotIn(FINISHED, screen)

    def test_ranks_say_it_once(self) -> None:
        for words, status in (([], 0), (["-sf", "gale"], 1)):
            screen = self.simulate([*ON_TWO_RANKS, LMP, *words], status=status,
                                   LAMMPS_PLUGIN_PATH=misfit("version"))
            self.the_line_with("GALE was built for", screen)
