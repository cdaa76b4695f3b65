"""The manual's two recipes for ASE, as they stand there."""

import importlib.metadata
import re
import sys
import textwrap
import unittest

from program_case import BUILD, LMP, ROOT, ProgramCase

REPORT = """
print("results", atoms.get_potential_energy(), *atoms.get_forces()[1], atoms.get_stress()[0])
"""
STOCK = (('"suffix gale", ', ""), ("str(gale.LAUNCHER)", repr(LMP)))


def recipes() -> list[str]:
    section = (ROOT / "docs/python.md").read_text().partition("\n## ASE\n")[2]
    atoms, *calculators = map(textwrap.dedent, re.findall(r"(?:^    .*\n)+", section, re.M))
    return [atoms + calculator for calculator in calculators]


def has_ase() -> bool:
    versions = [found.version for found in importlib.metadata.distributions(name="ase")]
    return bool(versions) and [int(part) for part in versions[0].split(".")[:2]] >= [3, 23]


@unittest.skipUnless(has_ase(), "takes ASE 3.23, which .ci/installs/ase brings")
class Recipes(ProgramCase):
    prefix = "gale-test-"  # ASE does not quote paths

    def outcome(self, code: str, **variables: object) -> tuple[list[float], str]:
        """The numbers, and all that LAMMPS has logged."""
        screen = self.start([sys.executable, "-B", "-c", code + REPORT], TMPDIR=self.folder,
                            PYTHONPATH=BUILD / "python", **variables)
        logs = [log for log in self.folder.rglob("log*") if log.is_file()]
        text = "".join(log.read_text() for log in logs)
        for log in logs:
            log.unlink()
        return [float(word) for word in self.the_line_with("results", screen).split()[1:]], text

    def test_each_gives_stocks_numbers_from_gale(self) -> None:
        self.assertEqual(len(recipes()), 2)
        for recipe in recipes():
            with self.subTest(recipe):
                ours, log = self.outcome(recipe)
                self.assertIn("GALE: eam on host", log)
                for gale, stock in STOCK:
                    recipe = recipe.replace(gale, stock)
                theirs, log = self.outcome(recipe, LAMMPS_POTENTIALS=BUILD / "potentials")
                self.assertIn("Loop time", log)
                self.assertNotIn("GALE: eam", log)
                for found, expected in zip(ours, theirs, strict=True):
                    self.assertAlmostEqual(found / expected, 1, delta=1e-8)
