"""What tools/amber2gale refuses, and how."""

import bz2
import gzip
import math

from parmed.amber import AmberMdcrd, AmberParm, NetCDFTraj, Rst7

from amber_case import Case, REFERENCE, add, assign, data_section, old_format, prmtop, remove, rst7


class Refusals(Case):
    def refused(
        self, cause, topology=prmtop(), coordinates=rst7(), model="obc2", name="out", options=()
    ):
        def contents():
            return {path: path.is_file() and path.read_bytes() for path in self.folder.iterdir()}

        self.data.write_text("an earlier result")
        before = contents()
        status, message = self.call(
            topology, coordinates, "--model", model, "--output", self.folder / name, *options
        )
        self.assertEqual(status, 1)
        self.assertRegex(message, rf"\Aamber2gale: error: .*({cause}).*\n\Z")
        self.assertEqual(contents(), before)

    def test_terms_that_lammps_lacks(self):
        def hydrogen_bond(raw):
            raw.parm_data["POINTERS"][19] = 1
            raw.parm_data["NONBONDED_PARM_INDEX"][1] = -1
            raw.parm_data.update(HBOND_ACOEF=[7557.0], HBOND_BCOEF=[2385.0], HBCUT=[0.0])

        def scale_all(raw):
            raw.parm_data["SCEE_SCALE_FACTOR"] = [1.0] * len(raw.parm_data["SCEE_SCALE_FACTOR"])

        def flag_ends(sign):
            def edit(raw):
                for name in ("DIHEDRALS_INC_HYDROGEN", "DIHEDRALS_WITHOUT_HYDROGEN"):
                    entries = raw.parm_data[name]
                    entries[2::5] = [sign * abs(entry) for entry in entries[2::5]]
            return edit

        for cause, edit in (
            ("CMAP_RESOLUTION is missing", add("CMAP_COUNT", [1, 1])),
            ("CHAMBER", add("CTITLE", [1])),
            ("AMOEBA", add("AMOEBA_FORCEFIELD", [1])),
            ("12-6-4", add("LENNARD_JONES_CCOEF", [1])),
            ("separate 1-4", add("LENNARD_JONES_14_ACOEF", [1])),
            ("LES", add("LES_NTYP", [1])),
            ("polarizable", assign("IPOL", 0, 1)),
            ("perturbed", assign("POINTERS", 20, 1)),
            ("SOLVENT_POINTERS is missing", assign("POINTERS", 27, 1)),
            ("solvent caps", assign("POINTERS", 29, 1)),
            ("extra points", assign("POINTERS", 30, 1)),
            ("atom 4 .*extra points", assign("MASS", 3, 0.0)),
            ("10-12", hydrogen_bond),
            ("no epsilon and sigma", assign("LENNARD_JONES_BCOEF", 0, 0.0)),
            ("no Lennard-Jones entry|damaged", assign("NONBONDED_PARM_INDEX", 1, 999)),
            ("1-4 scaling .*SCEE 1,", scale_all),
            ("1-4 scaling .*SCNB 1;", assign("SCNB_SCALE_FACTOR", 0, 1.0)),
            ("periodicity 1.5", assign("DIHEDRAL_PERIODICITY", 0, 1.5)),
            ("count 0 times", flag_ends(-1)),
            ("count [2-9] times", flag_ends(1)),
            ("are not excluded", assign("EXCLUDED_ATOMS_LIST", 0, 0)),
            ("CHARGE .*not finite", assign("CHARGE", 0, math.nan)),
            ("control character", assign("ATOM_NAME", 0, "H\0")),
        ):
            with self.subTest(cause):
                self.refused(cause, self.edited(edit))

    def test_exclusion_without_a_bond(self):
        edit = assign("EXCLUDED_ATOMS_LIST", 0, 2)
        self.refused("are excluded", self.edited(edit, system="ions"), rst7("ions"))

    def test_atoms_without_born_parameters(self):
        self.refused("radius 2.1", self.edited(assign("ATOMIC_NUMBER", 10, 14)), model="gbn2")
        proton = self.edited(assign("ATOMIC_NUMBER", 0, 1), system="ions")
        self.refused("hydrogen with no bond", proton, rst7("ions"))

    def test_truncated_topology(self):
        whole = prmtop().read_bytes()
        cuts = [*range(100, len(whole) - 2, 211), len(whole) - 2]
        cuts += [whole.index(b"%FLAG " + name) for name in b"MASS IROTAT RADII SCREEN".split()]
        for cut in cuts:
            with self.subTest(cut=cut):
                self.refused("truncated", self.written("cut.prmtop", whole[:cut]))
        ff19sb = whole[:whole.index(b"%FLAG RADIUS_SET")].replace(b"CX  ", b"XC  ")
        self.refused("truncated.*ff19SB", self.written("cut.prmtop", ff19sb))

    def test_unusable_old_topology(self):
        whole = old_format(prmtop())
        for cut in range(100, len(whole) - 6, 311):
            with self.subTest(cut=cut):
                self.refused("truncated", self.written("cut.top", whole[:cut]))
        self.refused("polarizabilities", self.written("more.top", whole + b"  0.13500000E+00\n"))

    def test_radii_that_cannot_be_kept(self):
        keep = ("--keep-radii",)
        self.refused("needs the section RADII", self.edited(remove("RADII")), options=keep)
        self.refused("needs the section SCREEN", self.edited(remove("SCREEN")), options=keep)
        self.refused("has the radius 0:", self.edited(assign("RADII", 0, 0.0)), options=keep)
        self.refused("radius 0.8, and", prmtop("trpcage"), rst7("trpcage"), "gbn2", options=keep)

    def test_unusable_elements(self):
        self.refused("type 'ZZ', which the topology lacks", options=("--element", "ZZ=C"))
        self.refused("no such element", options=("--element", "CT=Q"))

    def test_a_long_bond_takes_an_option(self):
        restart = Rst7.open(str(rst7()))
        restart.coordinates[0, 16:] += 9
        torn = self.folder / "torn.rst7"
        restart.write(str(torn))
        self.refused("atom 15 .* atom 17 .*--allow-long-bonds", coordinates=torn)
        notes = self.convert(prmtop(), torn, options=("--allow-long-bonds",))
        self.assertRegex(notes, r"atom 17 .* is 1\d.\d\d angstrom long")
        self.assertIn("comm_modify    cutoff", self.script.read_text())
        self.lammps("out.in", "-var", "steps", "0")
        atoms = {row[0]: row[4:7] for row in data_section(self.folder / "out.final.data", "Atoms")}
        self.assertAlmostEqual(math.dist(atoms[15], atoms[17]), 1.335, delta=0.05)

    def test_other_formats_are_named(self):
        parm = AmberParm(str(prmtop()), str(rst7()))
        files = {
            "gzip archive: unpack": self.written("a.gz", gzip.compress(prmtop().read_bytes())),
            "bzip2 archive": self.written("a.bz2", bz2.compress(rst7().read_bytes())),
            "UTF-16": self.written("wide", rst7().read_text().encode("utf-16")),
            "XYZ": self.written("a.xyz", b"1\nargon\nAr 0.0 0.0 0.0\n"),
            "LAMMPS data": REFERENCE / "ala2" / "ala2.data",
            "empty": self.written("empty", b"\n"),
        }
        for name, suffix in {
            "PDB": "pdb", "mmCIF": "cif", "Mol2": "mol2", "PSF": "psf", "GROMACS .gro": "gro",
            "GROMACS topology": "top", "CHARMM coordinate": "crd",
        }.items():
            files[name] = self.folder / f"a.{suffix}"
            parm.save(str(files[name]))
        files["text trajectory"] = self.folder / "a.mdcrd"
        files["NetCDF trajectory"] = self.folder / "a.nc"
        for trajectory in (
            AmberMdcrd(str(files["text trajectory"]), 22, hasbox=False, mode="w"),
            NetCDFTraj.open_new(str(files["NetCDF trajectory"]), 22, box=False),
        ):
            trajectory.add_coordinates(parm.coordinates.flatten())
            trajectory.close()
        for name, path in files.items():
            with self.subTest(name):
                self.refused(f"not an Amber topology, but [a-zA-Z ]*{name}", path)
                self.refused(f"or restart, but [a-zA-Z ]*{name}", coordinates=path)
        self.refused("but an Amber inpcrd or restart: the topology comes first", rst7(), prmtop())
        self.refused("but an Amber topology", coordinates=self.written("old", old_format(prmtop())))

    def test_truncated_coordinates(self):
        whole = rst7().read_bytes()
        for cut in (*range(12, len(whole) - 2, 73), len(whole) - 37, len(whole) - 2):
            with self.subTest(cut=cut):
                self.refused("truncated", coordinates=self.written("cut.rst7", whole[:cut]))

    def test_truncated_netcdf(self):
        path = self.folder / "cut.ncrst"
        Rst7.open(str(rst7())).write(str(path), netcdf=True)
        whole = path.read_bytes()
        for cut in (4, 100, len(whole) - 100):
            with self.subTest(cut=cut):
                self.refused("truncated", coordinates=self.written(path.name, whole[:cut]))

    def test_coordinates_of_another_system(self):
        self.refused("304 atoms and the topology has 22", coordinates=rst7("trpcage"))
        lines = rst7().read_bytes().splitlines(keepends=True)
        rotated = b"".join(lines[:2] + lines[3:] + lines[2:3])
        self.refused("another topology", coordinates=self.written("other.rst7", rotated))

    def test_unusable_positions(self):
        for cause, field in (("in place of a number", b"*" * 12), ("not finite", b"NaN".rjust(12))):
            content = rst7().read_bytes().replace(b"   0.5580757", field)
            self.refused(cause, coordinates=self.written("bad.rst7", content))
        twins = self.written("twins.rst7", b"ions\n 2\n" + b"   1.0000000" * 6)
        self.refused("same position", prmtop("ions"), twins)

    def test_wrong_or_missing_files(self):
        self.refused("not an Amber topology", rst7(), prmtop())
        self.refused("not an Amber topology", self.written("empty", b""))
        self.refused("not an Amber inpcrd", coordinates=prmtop())
        self.refused("not an Amber inpcrd", coordinates=self.written("binary", bytes(range(256))))
        self.refused("absent: No such file", self.folder / "absent")

    def test_unusable_output_names(self):
        self.refused("cannot write .*No such file", name="absent/out")
        for name in ("é", "two\nlines", 'a"""b'):
            self.refused("cannot name the file", name=name)
        self.refused("is an input file", coordinates=self.written("out.in", rst7().read_bytes()))
        self.script.unlink()
        self.script.mkdir()
        self.refused("is a folder")

    def test_salt_in_the_wrong_unit_is_questioned(self):
        status, message = self.call(prmtop(), rst7(), "--model", "hct", "--salt", "150")
        self.assertEqual(status, 2)
        self.assertIn("Did you mean 150mM, which is 0.15?", message)
        for salt in ("0.15", "150mM", "150 mM", "0.15M"):
            self.assertEqual(self.convert(prmtop(), rst7(), "hct", salt), "")
            self.assertIn("kappa 0.0930194605", self.script.read_text())
        for salt in ("2", "150M"):
            self.assertRegex(self.convert(prmtop(), rst7(), "hct", salt), r"salt is \d+ mol/L")

    def test_bad_salt(self):
        for salt in ("-0.1", "nan", "inf", "sea", "mM", "0,15"):
            status, message = self.call(
                prmtop(), rst7(), "--model", "hct", "--salt", salt, "--output", self.folder / "out"
            )
            self.assertEqual(status, 2)
            self.assertIn("argument --salt", message)
        self.assertEqual(list(self.folder.iterdir()), [])
