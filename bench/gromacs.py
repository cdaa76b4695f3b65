"""Times GROMACS on the water of in.water: SPC/E, PME, 1.0 nm and 2 fs, all on the GPU."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from timing import RunFailed

NANOMETERS_A_MOLECULE = 0.31074  # along an edge
COMMON = {"coulombtype": "PME", "rcoulomb": 1.0, "rvdw": 1.0, "nstenergy": 0, "nstlog": 0}
SETTLING = {"integrator": "steep", "nsteps": 20}
# With the options of mdrun below, the fastest that were found.
DYNAMICS = {"integrator": "md", "dt": 0.002, "gen-vel": "yes", "tcoupl": "v-rescale",
            "tc-grps": "System", "tau-t": 2, "ref-t": 300, "nsttcouple": 100,
            "nstcalcenergy": 600, "nstcomm": 600}
TOPOLOGY = """#include "amber99sb-ildn.ff/forcefield.itp"
#include "amber99sb-ildn.ff/spce.itp"
[ system ]
water
[ molecules ]
"""


def water_rate(binary: Path, n: int, steps: int) -> float:
    """In million atom-steps a second, over the second half of the steps, for about 3 n^3 atoms."""
    environment = {**os.environ, "GMX_CUDA_GRAPH": "1"}
    environment.pop("OMP_NUM_THREADS", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def gmx(words: str) -> None:
            done = subprocess.run([binary, "-quiet", *words.split()], cwd=folder, env=environment,
                                  text=True, stdin=subprocess.DEVNULL, capture_output=True,
                                  check=False)
            if done.returncode != 0:
                raise RunFailed(f"{binary} {words}\n{done.stderr[-1500:]}")

        def run(stage: str, settings: dict[str, object], start: str, options: str) -> None:
            lines = [f"{key} = {value}\n" for key, value in {**COMMON, **settings}.items()]
            (folder / f"{stage}.mdp").write_text("".join(lines))
            gmx(f"grompp -f {stage} -c {start} -p water -o {stage} -maxwarn 3")
            gmx(f"mdrun -deffnm {stage} -ntmpi 1 -ntomp {len(os.sched_getaffinity(0))} -pin on "
                f"-nb gpu {options}")

        (folder / "water.top").write_text(TOPOLOGY)
        edge = n * NANOMETERS_A_MOLECULE
        gmx(f"solvate -cs spc216 -box {edge} {edge} {edge} -p water -o filled")
        atoms = int((folder / "filled.gro").read_text().splitlines()[1])
        run("settled", SETTLING, "filled", "")
        run("timed", DYNAMICS, "settled",
            f"-pme gpu -update gpu -nsteps {steps} -nstlist 200 -notunepme -resethway -noconfout")
        speed = re.findall(r"Performance: +(\S+)", (folder / "timed.log").read_text())[-1]
    return 1e-6 * atoms * float(speed) / 2e-6 / 86400  # from nanoseconds a day
