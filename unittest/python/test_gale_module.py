"""The Python module `gale`, each time in a process of its own."""

import os
import re
import sys

from program_case import BUILD, LIQUID, USED, ProgramCase


class Module(ProgramCase):
    def python(self, code: str, status: int = 0, start: str = "import gale") -> str:
        return self.start([sys.executable, "-B", "-c", f"LIQUID = {LIQUID!r}\n{start}\n{code}"],
                          status, PYTHONPATH=BUILD / "python")

    def test_every_instance_has_gale_also_after_clear(self) -> None:
        screen = self.python("""
for arguments in (None, ["-log", "my log"], ["-sf", "opt2"]):
    with gale.lammps(arguments) as lmp:
        lmp.commands_string(LIQUID + "clear" + LIQUID)
        print("style", lmp.extract_global("pair_style"), lmp.numpy.extract_atom("x").shape[1])
""")
        self.assertEqual(screen.count(USED), 6)
        self.assertEqual(screen.count("style lj/cut 3"), 3)
        self.assertIn(USED, (self.folder / "my log").read_text())

    def test_lammpss_module_is_the_one_behind_it(self) -> None:
        screen = self.python("""
lmp = gale.lammps()
import lammps
print("same", isinstance(lmp, lammps.lammps), gale.lammps_module() is lammps)
""")
        self.assertIn("same True True", screen)

    def test_another_lammps_in_the_process_is_refused(self) -> None:
        other = f"import sys; sys.path.insert(0, {os.environ['PYTHONPATH']!r})"
        self.assertIn("ImportError: another LAMMPS is imported already",
                      self.python(f"{other}\nimport lammps\ngale.lammps()", status=1))

    def test_import_lammps_gives_it_with_gales_styles(self) -> None:
        screen = self.python("""
from lammps import lammps, LMP_STYLE_GLOBAL
from lammps.formats import LogFile
for arguments in ([], ["-sf", "gale"]):
    with lammps(cmdargs=arguments) as lmp:
        lmp.commands_string(LIQUID)
        print("style", lmp.extract_global("pair_style"), "of", lmp.has_style("pair", "eam/gale"))
""", start="")
        self.assertEqual(re.findall("^style (.*)", screen, re.M), ["lj/cut of True"] * 2)
        self.assertEqual(screen.count(USED), 1)

    def test_a_missing_package_is_explained(self) -> None:
        self.assertIn("GALE note: to add the ML-PACE package",
                      self.python("gale.lammps().command('pair_style pace')", status=1))

    def test_bad_arguments_are_explained(self) -> None:
        self.assertIn("TypeError: cmdargs takes a list", self.python("gale.lammps('-log none')", 1))
        self.assertRegex(self.python("gale.lammps(['-sf', 'hybrid', 'gpu', 'omp'])", status=1),
                         "RuntimeError: .* leaves no room for gale")
