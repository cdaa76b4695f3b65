"""tools/setup, tools/environment, and the CMake modules that fetch sources and look at an lmp."""

import hashlib
import re
import shutil
import tarfile
from pathlib import Path

from program_case import BUILD, LMP, ROOT, ProgramCase


class SetupCase(ProgramCase):
    def program(self, name: str, body: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/bash\n{body}\n")
        file.chmod(0o755)
        return file

    def cmake(self, code: str, status: int = 0, **variables: object) -> str:
        """Runs CMake code after the cache's modules. Returns its output as one line."""
        script = self.folder / "script.cmake"
        script.write_text(f"""cmake_minimum_required(VERSION 3.24)
set(CMAKE_MODULE_PATH [[{ROOT}/cmake]])
include(Cache)
include(Fetch)
{code}""")
        screen = self.start(["cmake", "-P", script], status, GALE_CACHE=self.folder / "cache",
                            **variables)
        return " ".join(screen.split())


class Script(SetupCase):
    """On a machine with no apt, whose CMake only repeats its arguments."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tools", self.folder / "checkout/tools")
        self.program("bin/cmake", 'echo "cmake version 3.30.1"; printf "<%s>" "$@"')
        self.program("bin/ninja", "")
        self.program("bin/c++", "")
        for name in ("cat", "dirname", "grep", "realpath"):
            (self.folder / "bin" / name).symlink_to(shutil.which(name))

    def setup(self, *words: object, status: int = 0) -> str:
        return self.start([self.folder / "checkout/tools/setup", *words], status,
                          PATH=self.folder / "bin", CXX="")

    def test_options_reach_cmake_whole(self) -> None:
        lmp = self.program("my lammps/lmp", "")
        screen = self.setup("-j3", "--packages=MEAM,REAXFF", "--lmp", "my lammps/lmp",
                            "--lammps-source", "my lammps", "--kokkos=lammps", "-DOTHER=a b")
        self.assertIn(f"<-DGALE_JOBS=3><-DGALE_EXTRA_PACKAGES=MEAM,REAXFF>"
                      f"<-DLAMMPS_EXECUTABLE={lmp}><-DLAMMPS_SOURCE_DIR={lmp.parent}>"
                      "<-DGALE_KOKKOS_SOURCE=lammps><-DOTHER=a b>", screen)
        self.assertIn("<--build>", screen)

    def test_bad_options_are_named(self) -> None:
        for words, cause in ((["--jobs", "0"], "--jobs takes a positive integer, not '0'"),
                             (["--packages"], "--packages needs a value"),
                             (["--kokkos", "none"], "--kokkos: there is no folder 'none'"),
                             (["--lmp", "none"], "there is no program 'none'"),
                             (["--lammps-source", "none"], "there is no folder 'none'")):
            self.assertIn(cause, self.setup(*words, status=2))

    def test_missing_tools_are_named_with_a_remedy_that_takes_no_root(self) -> None:
        self.program("bin/cmake", 'echo "cmake version 3.20.2"')
        (self.folder / "bin/ninja").unlink()
        screen = self.setup(status=1)
        self.assertEqual(re.findall(r"needs (.*)\.", screen), ["CMake 3.24 or later", "Ninja"])
        self.assertIn("environment.yml", screen)
        self.assertNotIn("sudo", screen)


class Environment(SetupCase):
    def plugin_path(self, before: object) -> str:
        return self.start(["bash", "-euc", 'source "$0"; source "$0"; printenv LAMMPS_PLUGIN_PATH',
                           ROOT / "tools/environment"], LAMMPS_PLUGIN_PATH=before).strip()

    def test_it_adds_to_the_plugin_path_once(self) -> None:
        self.assertEqual(self.plugin_path(""), f"{ROOT}/build/plugins")
        self.assertEqual(self.plugin_path("/a b:/c"), f"/a b:/c:{ROOT}/build/plugins")

    def test_it_keeps_a_gale_that_was_chosen(self) -> None:
        chosen = f"/a:{BUILD}/unittest/misfits/version/plugins"
        self.assertEqual(self.plugin_path(chosen), chosen)


class Downloads(SetupCase):
    def setUp(self) -> None:
        super().setUp()
        self.archive = self.folder / "source.tar.gz"
        with tarfile.open(self.archive, "w:gz") as tar:
            tar.add(ROOT / "LICENSE", "top/part/LICENSE")
        self.sum = hashlib.sha256(self.archive.read_bytes()).hexdigest()

    def fetch(self, checksum: str, status: int = 0, more: str = "") -> str:
        return self.cmake(f"set(GALE_FROM_DEBIAN OFF)\ngale_fetch([[{self.folder}/tree]] {more} "
                          f"AUTHORS a.tar.gz {checksum} {self.archive.as_uri()})", status)

    def test_a_sound_archive_is_unpacked(self) -> None:
        self.fetch(self.sum)
        self.assertEqual((self.folder / "tree/part/LICENSE").read_text(),
                         (ROOT / "LICENSE").read_text())

    def test_a_part_may_be_taken(self) -> None:
        self.fetch(self.sum, more="PART part")
        self.assertEqual(list(self.folder.glob("tree*/*")), [self.folder / "tree/LICENSE"])

    def test_an_archive_that_was_put_in_place_is_taken_under_either_name(self) -> None:
        downloads = self.folder / "cache/downloads"
        downloads.mkdir(parents=True)
        for name, ours, debians in (("a.tar.gz", self.sum, "abc"), ("b.tar.gz", "abc", self.sum)):
            self.archive.rename(downloads / name)
            self.fetch(ours, more=f"DEBIAN b.tar.gz {debians} trixie b")
            self.assertTrue((self.folder / "tree/part/LICENSE").exists())
            shutil.rmtree(self.folder / "tree")
            (downloads / name).rename(self.archive)

    def test_another_archive_is_not(self) -> None:
        self.assertIn(f"has the SHA-256 {self.sum}, not abc", self.fetch("abc", status=1))
        self.assertEqual(list(self.folder.glob("tree*")), [])

    def test_a_failed_download_says_where_to_put_the_file(self) -> None:
        self.archive.unlink()
        self.assertRegex(self.fetch(self.sum, status=1), "put it at .*/cache/downloads/a.tar.gz")


class OwnLammps(SetupCase):
    def like_lmp(self, pattern: str, replacement: str) -> Path:
        """A program whose help is this lmp's, but for one edit."""
        text, edits = re.subn(pattern, replacement, self.start([LMP, "-help"]))
        self.assertGreater(edits, 0, pattern)
        (self.folder / "help").write_text(text)
        return self.program("lmp", "cat help")

    def refusal(self, lmp: Path, code: str = "") -> str:
        return self.cmake(f"set(LAMMPS_EXECUTABLE [[{lmp}]] CACHE FILEPATH _)\n{code}\n"
                          "include(LammpsSource)", status=1)

    def test_the_path_of_lmp_gives_its_facts_and_its_tree(self) -> None:
        screen = self.cmake(f"""include(LammpsProbe)
gale_probe_lmp([[{LMP}]])
gale_tree_around(tree [[{LMP}]])
message("${{GALE_LAMMPS_RELEASE}}|${{GALE_LAMMPS_MPI}}|${{GALE_LAMMPS_PACKAGES}}|"
        "${{GALE_LAMMPS_LIBRARY}}|${{tree}}")""")
        release, mpi, packages, library, tree = screen.split("|")
        self.assertIn(f"LAMMPS ({release}", self.start([LMP, "-log", "none"]))
        self.assertIn(mpi, ("Open MPI", "MPICH"))
        self.assertLessEqual({"ASPHERE", "EXTRA-FIX", "TALLY"}, set(packages.split(";")))
        self.assertTrue(Path(library).is_file(), library)
        self.assertEqual(Path(tree, "potentials").resolve(), (BUILD / "potentials").resolve())

    def test_a_snapshot_is_asked_for_its_tree(self) -> None:
        lmp = self.like_lmp("Simulator - .*", "Simulator - 4 Feb 2025 - Development")
        self.assertIn("no archive of LAMMPS 4 Feb 2025 - Development. Give the tree",
                      self.refusal(lmp))

    def test_a_tree_of_another_release_is_refused(self) -> None:
        lmp = self.like_lmp("Simulator - .*", "Simulator - 22 Jul 2025 - Update 1")
        tree = (BUILD / "potentials").resolve().parent
        self.assertRegex(self.refusal(lmp, f"set(LAMMPS_SOURCE_DIR [[{tree}]] CACHE PATH _)"),
                         "is LAMMPS 22 Jul 2025 - Update 1, but .* holds")

    def test_other_integer_sizes_are_refused(self) -> None:
        self.assertIn("has the integer sizes BIGBIG",
                      self.refusal(self.like_lmp("SMALLBIG", "BIGBIG")))

    def test_a_lammps_that_nothing_loads_into_is_refused(self) -> None:
        self.assertIn("has neither the PLUGIN package nor a shared library",
                      self.refusal(self.like_lmp(r"\bPLUGIN\b", "")))

    def test_the_builds_own_link_is_refused(self) -> None:
        self.assertIn("is made by this build", self.refusal(self.program("bin/lmp", "")))

    def test_an_lmp_that_does_not_start_is_quoted(self) -> None:
        lmp = self.program("lmp", "echo libmpi.so.12: not found >&2; exit 127")
        self.assertRegex(self.refusal(lmp), "Load the modules .* libmpi.so.12: not found")


class Packages(SetupCase):
    def extra(self, names: str, status: int = 0) -> str:
        tree = (BUILD / "potentials").resolve().parent
        return self.cmake(f"""include(LammpsPackages)
set(GALE_EXTRA_PACKAGES "{names}")
gale_extra_packages(extra [[{tree}]])
message("${{extra}}")""", status)

    def test_a_list_is_read_in_any_case_and_order(self) -> None:
        self.assertEqual(self.extra("sph, QEQ;KSPACE qeq"), "QEQ;SPH")

    def test_an_unknown_package_is_named(self) -> None:
        self.assertIn("LAMMPS has no package MEEM", self.extra("MEEM", status=1))

    def test_potential_files_go_with_their_packages(self) -> None:
        tree = (BUILD / "potentials").resolve().parent
        names = {Path(file).name for file in self.cmake(f"""include(Potentials)
gale_potential_files(files [[{tree}]] "MANYBODY;MEAM")
message("${{files}}")""").split(";")}
        self.assertLessEqual({"Cu_u3.eam", "Si.sw", "library.meam", "charmm22.cmap"}, names)
        self.assertFalse({"ffield.reax.cho", "Ta06A.snapcoeff", "CH.KC"} & names)


class Gpus(SetupCase):
    def choice(self, present: str) -> str:
        nvcc = self.program("bin/nvcc", "printf 'sm_%s\\n' 75 80 86 90 100 120 121")
        self.program("bin/nvidia-smi", f"printf '%s\\n' {present}")
        return self.cmake(f"""include(Gpus)
set(ENV{{PATH}} "{nvcc.parent}:$ENV{{PATH}}")
set(CMAKE_CUDA_COMPILER [[{nvcc}]])
set(GALE_CUDA ON)
gale_choose_present_gpus()
message("CUDA ${{GALE_CUDA}} for '${{CMAKE_CUDA_ARCHITECTURES}}'")""")

    def test_the_gpus_present_are_chosen(self) -> None:
        self.assertEqual(self.choice("8.6 12.0 8.6"), "CUDA ON for '86;120'")

    def test_a_gpu_that_nvcc_does_not_know_leaves_the_host_back_end(self) -> None:
        self.assertRegex(self.choice("7.0"),
                         "sm_70, and .* knows only 75 .* host back end alone CUDA OFF")
        self.assertRegex(self.choice("7.0 9.0"), "sm_70, .* CUDA ON for '90'")


class OwnKokkos(SetupCase):
    """With a tree that has a version and the names of some GPUs, and an nvcc that lists its own."""

    def choice(self, version: str = "4.7.2", gpus: str = "90", status: int = 0, cuda: str = "13.0",
               cmake: str = "3.16", compiler: str = "12.2") -> str:
        nvcc = self.program("bin/nvcc", "printf 'sm_%s\\n' 70 75 80 86 90 100 103 120 121")
        self.program("bin/nvidia-smi", "echo 12.1")
        tree = self.folder / "lammps/lib/kokkos"
        (tree / "cmake").mkdir(parents=True, exist_ok=True)
        (tree / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION {cmake})\n" + "".join(
            f"set(Kokkos_VERSION_{part} {number})\n"
            for part, number in zip(("MAJOR", "MINOR", "PATCH"), version.split("."))))
        (tree / "cmake/kokkos_arch.cmake").write_text(
            "VOLTA70 AMPERE80 AMPERE86 HOPPER90 BLACKWELL100 BLACKWELL120")
        return self.cmake(f"""include(Gpus)
set(ENV{{PATH}} "{nvcc.parent}:$ENV{{PATH}}")
set(CMAKE_CUDA_COMPILER [[{nvcc}]])
set(CMAKE_CUDA_COMPILER_VERSION {cuda})
set(CMAKE_CUDA_ARCHITECTURES "{gpus}" CACHE STRING _)
set(CMAKE_CXX_COMPILER_ID GNU)
set(CMAKE_CXX_COMPILER_VERSION {compiler})
set(CMAKE_CXX_COMPILE_FEATURES cxx_std_20)
set(GALE_CUDA ON)
set(GALE_LAMMPS_SOURCE [[{self.folder}/lammps]])
set(GALE_KOKKOS_SOURCE lammps CACHE STRING _)
gale_choose_gpus()
include(Kokkos)
gale_code_for_chosen_gpus(code)
message("${{GALE_KOKKOS_ARCHITECTURE}}${{code}}")""", status)

    def test_it_is_built_for_the_oldest_gpu_and_has_code_for_each(self) -> None:
        self.assertEqual(self.choice(gpus="90-real;80-real;120-virtual"),
                         "AMPERE80 -gencode arch=compute_90,code=sm_90 -gencode "
                         "arch=compute_80,code=sm_80 -gencode arch=compute_120,code=compute_120")

    def test_a_gpu_that_it_has_no_name_for_takes_an_older_ones(self) -> None:
        for gpus, name, code in (("70", "VOLTA70", 70), ("103", "BLACKWELL100", 103),
                                 ("native", "BLACKWELL120", 121), ("all-major", "VOLTA70", 120)):
            self.assertRegex(self.choice(gpus=gpus), f"^{name} .*code=sm_{code}")

    def test_what_cannot_work_is_refused_in_words(self) -> None:
        self.assertIn("CUDA 13.0 takes at least 4.7.1", self.choice("4.5.1", status=1))
        self.assertIn("takes CUDA 12.2, not 11.8", self.choice("5.0.2", cuda="11.8", status=1))
        self.assertIn("takes C++20", self.choice("5.0.2", compiler="9.4", status=1))
        self.assertIn("takes CMake 99.1, not", self.choice(cmake="99.1", status=1))
        self.assertIn("Name one of version 4 or later", self.choice("3.7.0", status=1))
        self.assertIn("is not a source tree of Kokkos", self.choice("", status=1))
        self.assertIn("names '61', and", self.choice(gpus="61", status=1))
