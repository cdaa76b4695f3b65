"""GALE as a guest in a process: beside other threads, and under others' environment variables."""

import ctypes
import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from lammps import lammps

# Each of these alone would stop Kokkos from starting.
FOREIGN = {
    "KOKKOS_DEVICE_ID": "3",
    "KOKKOS_DISABLE_WARNINGS": "0",
    "KOKKOS_NUM_THREADS": "many",
    "KOKKOS_NUM_DEVICES": "all",
}

LIQUID = """
gale device host
lattice fcc 0.8
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.5 {seed} loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
"""


def liquid(seed):
    instance = lammps(cmdargs=["-log", "none", "-screen", "none", "-sf", "gale"])
    instance.commands_string(LIQUID.format(seed=seed))
    return instance


def final_energy(instance):
    for _ in range(5):
        instance.command("run 40")
    return instance.get_thermo("pe")


class Process(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Kokkos starts once, so the threads and the variables both meet its start here."""
        os.environ.update(FOREIGN)
        os.environ["OMPI_MPI_THREAD_LEVEL"] = "3"  # MPI_THREAD_MULTIPLE: LAMMPS calls it in each
        os.environ["MPIR_CVAR_DEFAULT_THREAD_LEVEL"] = "MPI_THREAD_MULTIPLE"
        cls.seeds = range(1, 5)
        cls.instances = [liquid(seed) for seed in cls.seeds]
        with ThreadPoolExecutor(len(cls.instances)) as pool:
            cls.together = list(pool.map(final_energy, cls.instances))

    @classmethod
    def tearDownClass(cls):
        for instance in cls.instances:
            instance.close()

    def test_instances_in_threads_give_the_bits_of_one_after_another(self):
        for seed, instance, energy in zip(self.seeds, self.instances, self.together):
            self.assertEqual(instance.find_pair_neighlist("lj/cut"), -1)
            with liquid(seed) as alone:
                self.assertEqual(final_energy(alone), energy)
        self.assertEqual(len(set(self.together)), len(self.seeds))

    def test_kokkos_variables_are_left_for_their_owners(self):
        getenv = ctypes.CDLL(None).getenv
        getenv.restype = ctypes.c_char_p
        for name, value in FOREIGN.items():
            self.assertEqual(getenv(name.encode()), value.encode())
