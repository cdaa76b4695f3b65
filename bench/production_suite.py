"""The scripts of bench/production, each timed as a whole process and set against its plain step."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

from jobs import Options, Rows
from timing import WORKLOADS, RunFailed, read_timing

SCRIPTS = WORKLOADS.with_name("production")
NAMES = ("phonons", "umbrella", "glass_quench", "molten_salt", "liquid_crystal", "slit_pore",
         "water", "nanowire", "heat_flow", "polymer_melt", "micelles", "solidification", "scratch",
         "cascade", "suspension")  # by size

ROOT = WORKLOADS.parents[1]
HOME = ROOT if (ROOT / "plugins").is_dir() else ROOT / "build"  # an installation, or a checkout's
FROM_PYTHON = """import sys
from lammps import lammps
lmp = lammps(cmdargs=["-sf", "gale", *sys.argv[2:]])
lmp.file(sys.argv[1])
lmp.close()"""

# Each takes the script next, and then lmp's arguments.
LAUNCHER = [str(HOME / "bin/gale"), "-in"]
WAYS = {"launcher": LAUNCHER,
        "mpirun": ["mpirun", "-n", "8", "--bind-to", "none", *LAUNCHER],
        "python": [sys.executable, "-c", FROM_PYTHON]}


@dataclass(frozen=True)
class Process:
    seconds: float  # from its start to its end
    output: str

    @property
    def steps(self) -> int:
        """Of all runs, with the iterations of minimizers."""
        return sum(map(int, re.findall(r"Loop time of .* for (\d+) steps", self.output)))

    @property
    def visits(self) -> int:
        """A lower bound where the log leaves out summaries that repeat."""
        return sum(map(int, re.findall(r"GALE summary: .*?(\d+) host visit", self.output)))

    @property
    def last_step(self) -> float:
        """The seconds that a step of the last run took."""
        last = read_timing(self.output)
        return last.seconds / last.steps


def run_script(script: str, way: str = "launcher", *, device: str = "cuda",
               wrapper: Sequence[str] = (), **variables: object) -> Process:
    """Runs a file of SCRIPTS in one of the WAYS, in a temporary folder.

    A `wrapper`, such as a profiler, goes before the command. The scripts' `variables` are `n`,
    `scale` and `plain`.
    """
    command = [*wrapper, *WAYS[way], script, "-nocite"]
    for name, value in variables.items():
        command += ["-var", name, str(value)]
    environment = {"OMP_NUM_THREADS": "1", **os.environ, "PYTHONPATH": str(HOME / "python"),
                   "GALE_OPTIONS": f"{os.environ.get('GALE_OPTIONS', '')} device {device}"}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SCRIPTS, folder, dirs_exist_ok=True)
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, check=False)
        seconds = time.perf_counter() - start
    proof = rf"GALE: \S+ on {device}"
    if done.returncode != 0 or not re.search(proof, done.stdout):
        raise RunFailed(f"{script}, by way of {way}, ended with status {done.returncode}, and was "
                        f"to print '{proof}':\n{done.stdout[-1500:]}")
    return Process(seconds, done.stdout)


def measure(script: str, start: float, repeats: int) -> list[object]:
    """The script's row. `start` is the seconds that any process takes."""
    step = statistics.median(run_script(script, plain=1).last_step for _ in range(repeats))
    runs = {way: [run_script(script, way) for _ in range(repeats)] for way in WAYS}
    seconds = {way: statistics.median(run.seconds for run in runs[way]) for way in WAYS}
    first, whole = runs["launcher"][0], seconds["launcher"]
    stepping = first.steps * step
    return [script, read_timing(first.output).atoms, first.steps, 1e6 * step, *seconds.values(),
            100 * stepping / whole, 100 * stepping / (whole - start), first.visits]


def production(options: Options) -> Rows:
    run_script("start.lmp")  # the first process also reads the libraries from disk
    start = run_script("start.lmp").seconds
    yield ["script", "atoms", "steps", "plain step, µs", "launcher, s", "8 ranks, s", "Python, s",
           "percent of the plain speed", f"the same, less a start of {start:.2f} s", "host visits"]
    failures = []
    for name in NAMES:
        try:
            yield measure(f"in.{name}", start, options.repeats)
        except RunFailed as failure:
            failures.append(str(failure))
    if failures:
        raise RunFailed("\n\n".join(failures))
