"""Runs LAMMPS on a workload and reads the last run's loop time."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"


class RunFailed(Exception):
    """LAMMPS stopped, or did not run in the way that was to be timed."""


@dataclass(frozen=True)
class Workload:
    script: Path
    variables: dict[str, object] = field(default_factory=dict)

    def but(self, **variables: object) -> "Workload":
        return replace(self, variables={**self.variables, **variables})


@dataclass(frozen=True)
class Program:
    """One way to run a workload. Its output must match `proof`."""

    command: list[str]
    proof: str
    environment: dict[str, str] = field(default_factory=dict)
    ranks: int = 1
    threads: int = 1


@dataclass(frozen=True)
class Exchanges:
    """Of one kind, by an engine in a step. Times are in microseconds."""

    count: float
    size: float  # in bytes
    copies: float
    cover: float


@dataclass(frozen=True)
class Profile:
    """What `gale profile on` prints."""

    work: float
    exchanges: dict[str, Exchanges]


@dataclass(frozen=True)
class Timing:
    seconds: float
    steps: int
    atoms: int
    device_bytes: float
    visits: int  # to the host, in a resident run
    profile: Profile
    whole_seconds: float = 0  # of the process

    @property
    def rate(self) -> float:
        """In million atom-steps a second."""
        return 1e-6 * self.atoms * self.steps / self.seconds


def gale(options: str, proof: str, ranks: int = 1) -> Program:
    return Program([os.environ["GALE_LMP"], "-sf", "gale", "-var", "report", "gale info"],
                   rf"GALE: \S+ on {proof}", {"GALE_OPTIONS": options}, ranks)


def stock() -> Program:
    return Program([os.environ["GALE_LMP"]], "Loop time")


def gpu_package(binary: Path, ranks: int, threads: int) -> Program:
    return Program([str(binary), "-sf", "gpu", "-pk", "gpu", "1", "omp", str(threads)],
                   "Using acceleration", {"LAMMPS_PLUGIN_PATH": ""}, ranks, threads)


def read_profile(output: str) -> Profile:
    last = output.rpartition("GALE halo:")[2]
    work = re.search(r"^  work: (\S+) us", last, re.M)
    kinds = re.findall(r"^  (\w+): (\S+) exchanges, (\S+) bytes, (\S+) us of copies, (\S+) us",
                       last, re.M)
    return Profile(float(work[1]) if work else 0,
                   {kind: Exchanges(*map(float, numbers)) for kind, *numbers in kinds})


def read_timing(output: str) -> Timing:
    loops = re.findall(r"Loop time of (\S+) on \d+ procs for (\d+) steps with (\d+) atoms", output)
    memory = re.search(r"GPU \d.* ([\d.]+) MB at most", output)
    seconds, steps, atoms = loops[-1]
    visits = re.findall(r"GALE summary: \d+ steps, (\d+) host visits", output)
    return Timing(float(seconds), int(steps), int(atoms), 1e6 * float(memory[1]) if memory else 0,
                  int(visits[-1]) if visits else 0, read_profile(output))


def run_once(program: Program, workload: Workload) -> Timing:
    command = [*program.command, "-log", "none", "-nocite", "-in", str(WORKLOADS / "in.timed"),
               "-var", "workload", workload.script.name]
    for name, value in workload.variables.items():
        command += ["-var", name, str(value)]
    if program.ranks > 1:
        command = ["mpirun", "-np", str(program.ranks), "--bind-to", "none", *command]
    environment = {**os.environ, "OMP_NUM_THREADS": str(program.threads), **program.environment}
    with tempfile.TemporaryDirectory() as folder:  # some workloads write files
        shutil.copytree(workload.script.parent, folder, dirs_exist_ok=True)
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, check=False)
        whole_seconds = time.perf_counter() - start
    if done.returncode != 0 or not re.search(program.proof, done.stdout):
        raise RunFailed(f"{' '.join(command)}\nended with status {done.returncode}, and was to "
                        f"print '{program.proof}':\n{done.stdout[-1500:]}")
    return replace(read_timing(done.stdout), whole_seconds=whole_seconds)


def medians(programs: list[Program], workload: Workload, repeats: int) -> list[Timing]:
    """The programs take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[run_once(program, workload) for program in programs] for _ in range(repeats)]
    return [replace(timings[0], seconds=statistics.median(t.seconds for t in timings),
                    whole_seconds=statistics.median(t.whole_seconds for t in timings))
            for timings in zip(*rounds)]


def median(program: Program, workload: Workload, repeats: int) -> Timing:
    return medians([program], workload, repeats)[0]
