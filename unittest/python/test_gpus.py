"""What ranks ask of their GPUs and of MPI, with tools/pretend_gpus.cpp for the CUDA back end."""

import os
import re
import shutil

from program_case import BUILD, LIQUID_SYSTEM, LMP, ProgramCase

IONS = """
atom_style charge
""" + LIQUID_SYSTEM + """
set group all charge 0.3
region half block INF INF INF INF INF 1.9
set region half charge -0.3
pair_style lj/cut/coul/long 2.5
pair_coeff 1 1 1 1
pair_modify table 0
kspace_style pppm 1e-4
thermo 10
"""
RUNS = 'run 20\nminimize 0 0 3 30\nrun 10\nprint "energy $(pe:%.17g)"\ngale info\n'


class GpuCase(ProgramCase):
    def setUp(self) -> None:
        super().setUp()
        self.plugins = self.folder / "plugins"
        shutil.copytree(BUILD / "plugins", self.plugins,
                        ignore=shutil.ignore_patterns("libgale_cuda.so", "tests"))
        shutil.copy(BUILD / "unittest/tools/pretend_gpus.so", self.plugins / "libgale_cuda.so")

    def on_ranks(self, ranks: int, gpus: int, options: str = "", *words: str, status: int = 0,
                 **variables: object) -> str:
        return self.simulate(
            [os.environ["GALE_MPIEXEC"], "-n", ranks, LMP, "-sf", "gale", *words], IONS + RUNS,
            status, LAMMPS_PLUGIN_PATH=self.plugins, PRETEND_GPUS=gpus,
            GALE_OPTIONS=f"device cuda precision double {options}", **variables)

    def assert_stocks_energy(self, screen: str) -> None:
        stock = self.simulate([LMP], IONS + RUNS.replace("gale info", ""))
        ours, theirs = (float(self.the_line_with("energy -", text).split()[1])
                        for text in (screen, stock))
        self.assertAlmostEqual(ours / theirs, 1, delta=1e-8)


def contexts(screen: str) -> dict[int, int]:
    """The GPU of each rank that has opened one."""
    return {int(rank): int(gpu) for rank, gpu in re.findall(r"rank (\d+) opens GPU (\d+)", screen)}


class Contexts(GpuCase):
    def test_only_a_rank_that_drives_a_gpu_opens_it(self) -> None:
        screen = self.on_ranks(4, 2, PRETEND_EXCLUSIVE=1)
        self.assertEqual(contexts(screen), {0: 0, 2: 1})
        self.assertIn("on cuda, double, resident\n  4 ranks on 2 engines", screen)
        self.assertEqual(screen.count("not opened by this rank"), 2)
        self.assertNotIn("on the CPU", screen)
        self.assert_stocks_energy(screen)

    def test_each_rank_drives_in_an_offloaded_run(self) -> None:
        screen = self.on_ranks(2, 1, "resident off")
        self.assertEqual(contexts(screen), {0: 0, 1: 0})
        self.assert_stocks_energy(screen)

    def test_one_that_is_kept_out_then_computes_on_the_cpu(self) -> None:
        screen = self.on_ranks(2, 1, "resident off", PRETEND_EXCLUSIVE=1)
        self.assertEqual(contexts(screen), {0: 0})
        self.assertIn("forces of rank 1 on the CPU: another process holds GPU 0", screen)
        self.assert_stocks_energy(screen)

    def test_each_partition_gets_a_gpu_before_any_gets_two(self) -> None:
        self.assertEqual(contexts(self.on_ranks(4, 2, "", "-partition", "2x2")), {0: 0, 2: 1})
        self.assertEqual(contexts(self.on_ranks(4, 3, "", "-partition", "2x2")), {0: 0, 1: 1, 2: 2})


class WithoutPairForces(GpuCase):
    def line_for(self, cells: int, fix: str = "") -> str:
        script = f"""
            lattice fcc 0.8
            region box block 0 {cells} 0 {cells} 0 {cells}
            create_box 1 box
            create_atoms 1 box
            mass 1 1
            velocity all create 1 1
            fix 1 all nve
            {fix}
            run 10
        """
        screen = self.simulate([LMP, "-sf", "gale"], script, LAMMPS_PLUGIN_PATH=self.plugins,
                               PRETEND_GPUS=1, GALE_OPTIONS="device auto")
        return self.the_line_with("GALE: none", screen)

    def test_a_large_system_takes_the_gpu(self) -> None:
        self.assertIn("on cuda, double, resident", self.line_for(8))

    def test_a_small_one_is_left_to_stock(self) -> None:
        self.assertIn("on stock, double, not accelerated: a GPU does not pay", self.line_for(7))

    def test_so_is_one_whose_atoms_would_travel_at_every_step(self) -> None:
        self.assertIn("on stock, double, not accelerated: there are no pair forces, "
                      "and fix 2 (lineforce)", self.line_for(8, "fix 2 all lineforce 1 0 0"))


class DeviceMemory(GpuCase):
    def way(self, options: str, status: int = 0, **variables: object) -> str:
        screen = self.on_ranks(2, 2, options, status=status,
                               LD_PRELOAD=BUILD / "unittest/tools/pretend_mpi.so", **variables)
        return screen if status else "".join(set(re.findall(r"\d (sends directly|stages)", screen)))

    def test_mpis_own_claim_is_not_enough(self) -> None:
        self.assertEqual(self.way("", PRETEND_CUDA_SUPPORT=1), "stages")

    def test_mpi_gets_it_on_request(self) -> None:
        self.assertEqual(self.way("direct on", PRETEND_CUDA_SUPPORT=1), "sends directly")

    def test_a_request_that_mpi_cannot_serve_is_refused(self) -> None:
        self.assertIn("cannot use 'direct on': this MPI library has no support for CUDA",
                      self.way("direct on", status=1))

    def test_ranks_that_each_see_one_gpu_get_an_engine_each(self) -> None:
        screen = self.on_ranks(2, 1, PRETEND_GPUS_PER_TASK=1)
        self.assertEqual(contexts(screen), {0: 0, 1: 1})
        self.assertIn("2 ranks on 2 engines", screen)
        self.assertIn("rank 1 stages", screen)
