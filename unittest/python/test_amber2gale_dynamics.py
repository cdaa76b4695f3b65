"""Tests amber2gale's periodic systems, constraints and trajectories, in LAMMPS."""

import lzma
import math
import os
import re
import struct
from typing import NamedTuple
from unittest import mock

import numpy as np
from parmed import Angle, AngleType
from parmed.amber import AmberFormat, AmberParm, Rst7
from parmed.geometry import box_lengths_and_angles_to_vectors
from parmed.tools import HMassRepartition

from amber_case import ROOT, VACUUM_SCALE, Case, assign, data_section, prmtop, rst7, table

REFERENCE = ROOT / "unittest" / "data" / "solvated"
WATERS = ("tip3p", "spce", "opc")  # in a brick; in an octahedron, with NBFIX; four-site


def variables(**values):
    return [word for name, value in values.items() for word in ("-var", name, str(value))]


def edges_of(box):
    return np.array([edge._value for edge in box_lengths_and_angles_to_vectors(*box)])


def distances(positions, box=None):
    """Of all pairs; with a box, to the nearest image, if that is within half the box's width."""
    i, j = np.triu_indices(len(positions), 1)
    apart = positions[i] - positions[j]
    if box is not None:
        apart -= np.rint(apart @ np.linalg.inv(edges_of(box))) @ edges_of(box)
    return np.linalg.norm(apart, axis=1)


class Frame(NamedTuple):
    box: list  # lengths, and angles in degrees
    positions: np.ndarray


def read_dcd(path):
    content, records = path.read_bytes(), []
    while content:  # Fortran's records, with their length on either side
        length = struct.unpack_from("i", content)[0]
        records.append(content[4:4 + length])
        content = content[8 + length:]
    frames = []
    for k in range(3, len(records), 4):
        a, ab, b, ac, bc, c = np.frombuffer(records[k])
        columns = [np.frombuffer(record, np.float32) for record in records[k + 1:k + 4]]
        frames.append(Frame([a, b, c, *np.degrees(np.arccos([bc, ac, ab]))],
                            np.column_stack(columns).astype(float)))
    return frames


class Solvated(Case):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, GALE_OPTIONS="device host"))

    def unpacked(self, name):
        return self.written(name, lzma.decompress((REFERENCE / f"{name}.xz").read_bytes()))

    def files(self, water="tip3p"):
        return self.unpacked(f"{water}.prmtop"), self.unpacked(f"{water}.rst7")

    def attempt(self, topology, coordinates, *options):
        return self.call(topology, coordinates, "--output", self.folder / "out", *options)

    def solvate(self, *arguments):
        """Returns the notes."""
        self.assertEqual(self.attempt(*arguments), (0, ""))
        return self.screen.getvalue().split("Wrote ")[0]

    def changed(self, topology, *edits):
        raw = AmberFormat(str(topology))
        for edit in edits:
            edit(raw)
        raw.write_parm(str(self.folder / "changed.prmtop"))
        return self.folder / "changed.prmtop"

    def saved(self, parm):
        parm.remake_parm()
        parm.write_parm(str(self.folder / "saved.prmtop"))
        return self.folder / "saved.prmtop"

    def single_point(self, settings="", **values):
        """The energy terms and the forces of the input, ahead of its minimization."""
        terms = {"bond": "ebond", "angle": "eangle", "dihedral": "edihed", "lj": "evdwl-etail",
                 "tail": "etail", "coulomb": "ecoul+elong"}
        setup = self.script.read_text().split("\nminimize")[0]
        if "f_cmap" in setup:
            terms["cmap"] = "f_cmap"
        fields = " ".join(f"$({term}:%.15g)" for term in terms.values())
        (self.folder / "point.in").write_text(
            f'{setup}\n{settings}\nrun 0 post no\nprint "RESULT {fields}"\n'
            "write_dump all custom forces fx fy fz modify sort id format float %.15g\n"
        )
        output = self.lammps("point.in", *variables(cutoff=8, **values)).stdout
        self.assertNotIn("Inconsistent image flags", output)
        energies = dict(zip(terms, map(float, output.split("RESULT")[1].split()[:len(terms)])))
        return energies, np.loadtxt(self.folder / "forces", skiprows=9)

    def simulate(self, **values):
        """Returns the log and the frames."""
        return self.lammps("out.in", *variables(**values)).stdout, read_dcd(self.folder / "out.dcd")

    def masses(self):
        masses = dict(data_section(self.data, "Masses"))
        return np.array([masses[row[2]] for row in data_section(self.data, "Atoms")])

    def bond_errors(self, frames):
        """How far each bond is from its rest length in the last frame, and its count of H."""
        rest = {row[0]: row[2] for row in data_section(self.data, "Bond Coeffs")}
        bonds = np.array(data_section(self.data, "Bonds"))
        ends = bonds[:, 2:].astype(int) - 1
        lengths = np.linalg.norm(np.diff(frames[-1].positions[ends], axis=1)[:, 0], axis=1)
        errors = np.abs(lengths - [rest[kind] for kind in bonds[:, 1]])
        return errors, (self.masses()[ends] < 3.5).sum(axis=1)


class Energies(Solvated):
    def expected(self, water):
        terms = {term: float(value) for term, value in table(REFERENCE / f"{water}.energies")}
        terms["coulomb"] *= VACUUM_SCALE
        return terms, np.loadtxt(self.unpacked(f"{water}.forces"))

    def test_terms_and_forces_match_openmm(self):
        for water in (*WATERS, "ff19sb"):
            with self.subTest(water):
                self.solvate(*self.files(water))
                self.assertEqual("PairIJ Coeffs" in self.data.read_text(), water == "spce")
                found, forces = self.single_point(
                    "pair_modify table 0\nkspace_modify gewald 0.48 mesh 54 54 54 order 7"
                )
                terms, expected = self.expected(water)
                # OpenMM has its pairs in float, and its tail pairs each atom with itself too.
                for term, delta in (("bond", 1e-6), ("angle", 1e-6), ("dihedral", 1e-6),
                                    ("lj", 1e-3), ("coulomb", 0.02),
                                    ("tail", -0.005 * terms["tail"])):
                    self.assertAlmostEqual(found[term], terms[term], delta=delta, msg=term)
                self.assertAlmostEqual(found.get("cmap", 0), terms.get("cmap", 0), delta=1e-6)
                np.testing.assert_allclose(forces, expected, rtol=0, atol=1e-3)

    def test_default_accuracy_holds_in_a_tilted_cell(self):
        self.solvate(*self.files("spce"))
        errors = self.single_point()[1] - self.expected("spce")[1]
        self.assertLess(math.sqrt(3 * np.mean(errors**2)), 0.01)


class CorrectionMaps(Solvated):
    def dry(self):
        parm = AmberParm(*map(str, self.files("ff19sb")))
        parm.strip(":WAT,Na+,Cl-")
        parm.box = None
        parm.write_rst7(str(self.folder / "dry.rst7"))
        return self.saved(parm), self.folder / "dry.rst7", "--model", "gbn2"

    def cmap_energies(self, log):
        tables = re.findall(r"^( +Step .*f_cmap.*)\n((?: +\d.*\n)+)", log, re.M)
        return [float(row.split()[head.split().index("f_cmap")])
                for head, rows in tables for row in rows.splitlines()]

    def test_sixteen_maps_stay_on_the_device(self):
        expected = float(dict(table(REFERENCE / "ff19sb.energies"))["cmap"])
        short = {"steps": 6, "iterations": 3, "every": 2, "frames": 100}
        for files in self.dry, lambda: self.files("ff19sb"):
            self.assertIn("the 16 CMAP grids", self.solvate(*files()))
            log = self.simulate(**short)[0]
            self.assertNotRegex(log, "GALE note|offload")
            self.assertIn("6 steps, 0 host visits", log)
            on_device = self.cmap_energies(log)
            self.assertAlmostEqual(on_device[0], expected, delta=1e-5)
            with mock.patch.dict(os.environ, GALE_OPTIONS="device host resident off"):
                on_host = self.cmap_energies(self.simulate(**short)[0])
            self.assertEqual(len(on_device), 7)
            np.testing.assert_allclose(on_device, on_host, atol=1e-5)

    def test_the_last_state_reads_as_the_first(self):
        self.solvate(*self.dry())
        last = self.cmap_energies(self.simulate(steps=2, iterations=2, every=2)[0])[-1]
        (self.folder / "out.final.data").replace(self.data)
        self.assertAlmostEqual(self.cmap_energies(self.simulate(steps=0, iterations=1)[0])[0], last)

    def test_damaged_maps_are_refused(self):
        topology, coordinates = self.files("ff19sb")
        whole = topology.read_bytes()
        for flag in b"CMAP_COUNT", b"CMAP_RESOLUTION", b"CMAP_PARAMETER_07", b"CMAP_INDEX":
            start = whole.index(b"%FLAG " + flag)
            for cut in start, whole.index(b"\n", start + 200) + 1:
                with self.subTest(flag=flag, cut=cut):
                    status, error = self.attempt(self.written("cut", whole[:cut]), coordinates)
                    self.assertEqual(status, 1)
                    self.assertIn("truncated", error)
        coarse = self.changed(topology, assign("CMAP_RESOLUTION", 3, 12))
        self.assertIn("a CMAP has 12 points a side", self.attempt(coarse, coordinates)[1])
        self.assertFalse(self.data.exists())


class Cells(Solvated):
    def unwrapped(self):
        text = self.data.read_text()
        x, y, z = map(float, re.findall(r"^0 (\S+) .lo .hi", text, re.M))
        xy, xz, yz = map(float, re.search(r"(.*) xy xz yz", text)[1].split())
        edges = np.array([[x, 0, 0], [xy, y, 0], [xz, yz, z]])
        atoms = np.array(data_section(self.data, "Atoms"))
        fractions = atoms[:, 4:7] @ np.linalg.inv(edges)
        self.assertTrue(np.all((0 <= fractions) & (fractions < 1)))
        return edges, atoms[:, 4:7] + atoms[:, 7:] @ edges

    def test_scattered_atoms_become_whole_molecules(self):
        topology, coordinates = self.files("spce")
        restart = Rst7.open(str(coordinates))
        start = restart.coordinates[0].copy()
        self.solvate(topology, coordinates)
        np.testing.assert_allclose(self.unwrapped()[1], start, atol=1e-9)

        jumps = np.random.default_rng(1).integers(-3, 4, start.shape)
        restart.coordinates = start + jumps @ edges_of(restart.box)
        restart.write(str(coordinates))
        self.solvate(topology, coordinates)
        i, j = np.array(data_section(self.data, "Bonds"), int)[:, 2:].T - 1
        whole = self.unwrapped()[1]
        np.testing.assert_allclose(whole[i] - whole[j], start[i] - start[j], atol=1e-6)

    def test_a_steep_cell_gets_the_upright_edges_of_its_lattice(self):
        topology, coordinates = self.files("spce")
        self.solvate(topology, coordinates)
        a, b, c = edges = self.unwrapped()[0]
        steep = np.array([a, b + 2 * a, c - a + b])
        lengths = np.linalg.norm(steep, axis=1)
        restart = Rst7.open(str(coordinates))
        restart.box = [*lengths, *(
            math.degrees(math.acos(steep[i] @ steep[j] / lengths[i] / lengths[j]))
            for i, j in ((1, 2), (0, 2), (0, 1))
        )]
        restart.write(str(coordinates))
        self.solvate(topology, coordinates)
        found = self.unwrapped()[0]
        change = found @ np.linalg.inv(edges)
        np.testing.assert_allclose(change, np.rint(change), atol=1e-6)
        self.assertAlmostEqual(np.linalg.det(change), 1, places=6)
        self.assertLess(np.abs(np.tril(found / found.diagonal(), -1)).max(), 0.5001)

    def test_the_box_is_found_behind_velocities_and_in_netcdf(self):
        topology, coordinates = self.files("spce")
        self.solvate(topology, coordinates)
        expected = self.data.read_text()
        restart = Rst7.open(str(coordinates))
        restart.vels = np.ones(restart.coordinates.size)
        for netcdf in False, True:
            self.data.unlink()
            restart.write(str(self.folder / f"moving{netcdf}"), netcdf=netcdf)
            self.solvate(topology, self.folder / f"moving{netcdf}")
            self.assertEqual(self.data.read_text(), expected)

    def test_an_old_restart_takes_its_angles_from_the_topology(self):
        topology, coordinates = self.files("tip3p")
        self.solvate(topology, coordinates)
        expected = self.data.read_text()
        self.data.unlink()
        *atoms, box = coordinates.read_text().splitlines()
        coordinates.write_text("\n".join([*atoms, box[:36]]))
        self.solvate(topology, coordinates)
        self.assertEqual(self.data.read_text(), expected)


class Dynamics(Solvated):
    def test_gale_check_passes_before_and_after_each_stage(self):
        def check(**values):
            check = "gale check steps 5\n"
            script = re.sub(r"^(?=(run|minimize) )", check, self.script.read_text(), flags=re.M)
            self.script.write_text(f"gale device host precision mixed\n{script}{check}")
            log, _ = self.simulate(steps=10, frames=10, iterations=3, **values)
            self.assertEqual(set(re.findall(r"^GALE check: (.*)", log, re.M)), {"PASS"}, log)

        self.solvate(*self.files("opc"))
        check(cutoff=7)
        self.convert(prmtop("ala2"), rst7("ala2"))
        check()

    def test_solvated_runs_hold_their_bonds_and_record_their_cell(self):
        for water, options, step, ensemble in (
            ("tip3p", (), 2, "nvt"), ("spce", ("--repartition",), 4, "npt"), ("opc", (), 2, "npt")
        ):
            with self.subTest(water):
                topology, coordinates = self.files(water)
                self.solvate(topology, coordinates, *options)
                log, frames = self.simulate(
                    steps=20, frames=10, iterations=3, cutoff=7, accuracy=1e-4, ensemble=ensemble
                )
                self.assertRegex(log, rf"\n +20 +{20 * step} ")
                self.assertEqual(len(frames), 3)
                errors, hydrogens = self.bond_errors(frames)
                # The H-H of water too. SHAKE does not foresee the barostat's scaling.
                self.assertLess(errors[hydrogens > 0].max(), 1e-3 if ensemble == "npt" else 2e-5)
                self.assertTrue(0.005 < errors[hydrogens == 0].max() < 0.2)

                box = Rst7.open(str(coordinates)).box
                np.testing.assert_allclose(frames[0].box, box, rtol=1e-6)
                last = frames[-1].box
                np.testing.assert_allclose(last[3:], box[3:], rtol=1e-6)
                self.assertEqual(abs(last[0] - box[0]) > 1e-4, ensemble == "npt")
                # A wrong cell would put atoms on top of each other's images.
                oxygens = frames[-1].positions[self.masses() == 16]
                self.assertTrue(2.1 < distances(oxygens, last).min() < 2.7)
                final = (self.folder / "out.final.data").read_text()
                self.assertEqual("PairIJ Coeffs" in final, water == "spce")

    def test_constraints_can_be_left_to_the_water(self):
        self.solvate(*self.files())
        log, frames = self.simulate(steps=10, frames=10, iterations=0, constraints="water")
        self.assertRegex(log, r"\n +10 +10 ")
        errors, hydrogens = self.bond_errors(frames)
        self.assertLess(errors[hydrogens == 2].max(), 2e-4)
        self.assertGreater(errors[hydrogens == 1].max(), 0.005)

    def test_implicit_solvent_takes_shake_or_none(self):
        self.convert(prmtop(), rst7())
        for constraints, step in ("hydrogen", 2), ("none", 1):
            log, frames = self.simulate(steps=50, frames=50, constraints=constraints)
            self.assertRegex(log, rf"\n +50 +{50 * step} ")
            errors, hydrogens = self.bond_errors(frames)
            self.assertEqual(errors[hydrogens == 1].max() < 2e-5, constraints == "hydrogen")

    def test_implicit_solvent_has_no_periodic_contacts(self):
        self.convert(prmtop("trpcage"), rst7("trpcage"))
        frames = self.simulate(steps=20, frames=10, iterations=5)[1]
        self.assertEqual(len(frames), 3)
        for box, positions in frames:
            np.testing.assert_allclose(box[:3] - np.ptp(positions, axis=0), 100, atol=2)
            np.testing.assert_array_equal(distances(positions, box), distances(positions))
        bounds = np.loadtxt(self.folder / "out.lammpstrj", skiprows=5, max_rows=3)
        np.testing.assert_allclose(np.diff(bounds).ravel(), frames[0].box[:3])

    def test_misspelt_choices_stop_the_run(self):
        self.solvate(*self.files())
        for name in "ensemble", "constraints":
            done = self.execute(os.environ["GALE_LMP"], "-in", "out.in",
                                *variables(iterations=0, **{name: "other"}), status=1)
            self.assertIn(f"ERROR: {name} must be", done.stdout)


class Hydrogens(Solvated):
    def step(self):
        return int(re.search(r'"variable timestep index (\d)"', self.script.read_text())[1])

    def test_repartitioning_is_parmeds_and_is_detected(self):
        topology, coordinates = self.files()
        self.assertEqual((self.solvate(topology, coordinates), self.step()), ("", 2))
        parm = AmberParm(str(topology))
        HMassRepartition(parm).execute()
        for arguments in (topology, coordinates, "--repartition"), (self.saved(parm), coordinates):
            self.assertIn("the step is 4 fs", self.solvate(*arguments))
            self.assertEqual(self.step(), 4)
            np.testing.assert_allclose(self.masses(), [atom.mass for atom in parm.atoms])

    def test_some_heavy_hydrogens_keep_the_short_step(self):
        partly = self.edited(assign("MASS", 0, 3.024))
        self.assertIn("only 1 of the 12 hydrogens", self.convert(partly, rst7()))
        self.assertEqual(self.step(), 2)
        self.assertIn("11 hydrogens now", self.convert(partly, rst7(), options=["--repartition"]))
        self.assertEqual(self.step(), 4)

    def test_four_on_one_atom_are_left_free(self):
        # The first methyl's carbonyl carbon, called a hydrogen, is a fourth and has three bonds.
        notes = self.convert(self.edited(assign("ATOMIC_NUMBER", 4, 1)), rst7())
        self.assertIn("SHAKE cannot hold 4 hydrogens", notes)
        self.assertEqual(self.step(), 1)
        errors, hydrogens = self.bond_errors(self.simulate(steps=10, frames=10)[1])
        self.assertEqual(np.count_nonzero(errors[hydrogens == 1] < 2e-5), 9)

    def test_water_with_an_angle_in_place_of_the_third_bond(self):
        topology, coordinates = self.files()
        parm = AmberParm(str(topology))
        kind = AngleType(100, 108, list=parm.angle_types)
        parm.angle_types.append(kind)
        waters = [residue.atoms for residue in parm.residues if residue.name == "WAT"]
        parm.angles.extend(Angle(first, oxygen, second, kind) for oxygen, first, second in waters)
        self.assertRegex(self.attempt(self.saved(parm), coordinates)[1], "108 degrees.* 104.49")

        for k in reversed(range(len(parm.bonds))):
            if parm.bonds[k].atom1.type == parm.bonds[k].atom2.type == "HW":
                parm.bonds[k].delete()
                del parm.bonds[k]
        self.assertIn("waters have no H-H bond", self.solvate(self.saved(parm), coordinates))
        frames = self.simulate(steps=4, frames=4, iterations=20, cutoff=6, accuracy=1e-3)[1]
        arm, _, across = distances(frames[-1].positions[-3:])
        self.assertAlmostEqual(2 * math.degrees(math.asin(across / 2 / arm)), 108, places=2)


class Refusals(Solvated):
    def refused(self, cause, *arguments):
        status, message = self.attempt(*arguments)
        self.assertEqual(status, 1)
        self.assertRegex(message, rf"\Aamber2gale: error: .*({cause}).*\n\Z")
        self.assertFalse(self.data.exists() or self.script.exists())

    def test_options_for_the_other_kind_of_solvent(self):
        for options in ("--model", "obc2"), ("--salt", "0.1"), ("--keep-radii",):
            self.refused(f"periodic box, and {options[0]} is for", *self.files(), *options)
        self.refused("no periodic box.* --model", prmtop(), rst7())

    def test_missing_and_unusable_boxes(self):
        topology, coordinates = self.files()
        *atoms, box = coordinates.read_text().splitlines()
        for cause, ending in (
            ("has no box", []), ("has no box", atoms[2:]), ("too short", [box[:40]]),
            ("neither velocities nor a box", atoms[2:9]),
            ("no volume", [f"{0:12.7f}" + box[12:]]),
            ("no volume", [box[:36] + f"{120:12.7f}" * 3]),
        ):
            with self.subTest(cause):
                coordinates.write_text("\n".join(atoms + ending))
                self.refused(cause, topology, coordinates)

    def test_extra_points_that_lammps_cannot_place(self):
        topology, coordinates = self.files("opc")
        parm = AmberParm(str(topology))
        oxygen, first = (atom.idx for atom in parm.residues[-1].atoms[:2])
        for cause, edit in (
            ("atom 1 .*only in four-site water", assign("MASS", 0, 0.0)),
            ("charge on its oxygen", assign("CHARGE", oxygen, 0.1)),
            ("two different hydrogens", assign("MASS", first, 2.014)),
            ("differ, and LAMMPS takes one", assign("MASS", oxygen, 18.0)),
        ):
            with self.subTest(cause):
                self.refused(cause, self.changed(topology, edit), coordinates)

        def sticky_hydrogens(raw):
            raw.parm_data["ATOM_TYPE_INDEX"] = [
                parm.atoms[0].nb_idx if atom.type == "HW" else atom.nb_idx for atom in parm.atoms
            ]
        self.refused("only the oxygen may", self.changed(topology, sticky_hydrogens), coordinates)

    def test_a_net_charge_draws_a_note(self):
        topology, coordinates = self.files()
        charged = self.changed(topology, assign("CHARGE", -1, 1.417))
        self.assertIn("the net charge is 1,", self.solvate(charged, coordinates))
