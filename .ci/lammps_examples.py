#!/usr/bin/python3
"""Runs LAMMPS's own examples, shortened, with stock LAMMPS and with GALE's host back end.

It takes those that stock LAMMPS can run, whose pair style is Lennard-Jones, Coulomb, EAM, one for
ellipsoids, `zero` or `none`. It fails if any output differs, or if fewer than four in five are
resident.
"""

import argparse
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from output_tables import file_tables, first_difference, thermo_tables
from short_scripts import EPILOGUE, commands_of, nudged, shortened, with_corrections

ROOT = Path(__file__).resolve().parents[1]
WANTED = re.compile(r"pair_style\s.*\b(lj|coul|eam|gayberne|resquared|zero|none|colloid"
                    r"|(?<!/)(tersoff|(sw|vashishta|adp|meam)(?![/\w])))")
# These would talk to other programs, but for the last, whose noise is GALE's own.
UNWANTED = re.compile(r"(kim|mdi|python|plugin)\b|fix\s+\S+\s+\S+\s+(ipi|imd|mdi|python)\b"
                      r"|pair_style\s.*\bdpd\s")
TOLERANCE = 1e-8
TABULATED_TOLERANCE = 1e-6  # where GALE tabulates a style, and a single force is good to 1e-7
# Where stock misses one of these once its atoms start 1e-14 away, GALE is held to ten times that.
NOISE_LEVELS = (1e-8, 1e-7, 1e-6)
STOCK_SECONDS = 10  # of CPU time, beyond which an example counts as too large
GALE_SECONDS = 120
RESIDENT_SHARE = 0.8
# Columns that report the error of a finite difference, which is made of rounding.
ROUNDING = {"numdiff/in.numdiff": "v_frelerr v_vrelerr v_brelerr v_ferrx v_ferry v_ferrz".split()}


@dataclass(frozen=True)
class Setup:
    lmp: Path
    plugins: Path
    examples: Path
    potentials: Path
    keep: Path | None


@dataclass
class Run:
    error: str  # empty if it ended well
    screen: str
    files: dict[str, str]


@dataclass
class Result:
    name: str
    skipped: str = ""
    fault: str = ""
    sensitive: bool = False  # it differs, and so does stock from itself after a nudge
    causes: list[str] = field(default_factory=list)  # of not being resident


def read(path: Path) -> str:
    return path.read_text(errors="replace")


def files_of(script: Path, setup: Setup) -> tuple[set[Path], set[Path]]:
    """The scripts that this one reads, itself included, and all other files that it may read."""
    scripts, others = {script}, {path for path in script.parent.iterdir() if path.is_file()}
    waiting = [script]
    while waiting:
        for command in commands_of(read(waiting.pop())):
            for word in command.split()[1:]:
                path = Path(os.path.normpath(script.parent / word))
                if not os.path.isfile(path) or not path.is_relative_to(setup.examples.parent):
                    continue
                others.add(path)
                if command.startswith(("include", "jump")) and path not in scripts:
                    scripts.add(path)
                    waiting.append(path)
    return scripts, {path for path in others - scripts if not path.name.startswith("log.")}


def is_wanted(script: Path, setup: Setup) -> bool:
    commands = [command for path in files_of(script, setup)[0]
                for command in commands_of(read(path))]
    return any(map(WANTED.match, commands)) and not any(map(UNWANTED.match, commands))


def copy_example(script: Path, setup: Setup, root: Path, edit: Callable[[str], str]) -> Path:
    """Gives the copy of the script. Links would let the run write to LAMMPS's source."""
    scripts, others = files_of(script, setup)
    for path in scripts | others:
        copy = root / path.relative_to(setup.examples.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path in scripts:
            copy.write_text(edit(shortened(read(path))) + (EPILOGUE if path == script else ""))
        else:
            shutil.copyfile(path, copy)
        os.utime(copy, (0, 0))
    return root / script.relative_to(setup.examples.parent)


def run(script: Path, setup: Setup, root: Path, with_gale: bool,
        edit: Callable[[str], str] = str) -> Run:
    copy = copy_example(script, setup, root, edit)
    corrected = any("/gale" in read(path) for path in files_of(copy, setup)[0])
    seconds = GALE_SECONDS if with_gale else STOCK_SECONDS
    environment = {
        **os.environ, "OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1",
        "LAMMPS_POTENTIALS": str(setup.potentials), "GALE_OPTIONS": "device host precision double",
        "LAMMPS_PLUGIN_PATH": str(setup.plugins) if with_gale or corrected else ""}

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    # Stock gets a suffix that no style has, so that `suffix on` is valid in both.
    suffix = "gale" if with_gale else "unused"
    done = subprocess.run([setup.lmp, "-sf", suffix, "-nocite", "-log", "none", "-in", copy.name],
                          cwd=copy.parent, env=environment, preexec_fn=limit, errors="replace",
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, check=False)
    written = {str(path.relative_to(copy.parent)): read(path) for path in copy.parent.rglob("*")
               if path.is_file() and path.stat().st_mtime > 0}
    (root / "screen.txt").write_text(done.stdout)
    error = ""
    if done.returncode in (-signal.SIGXCPU, -signal.SIGKILL):
        error = f"takes over {seconds} seconds"
    elif done.returncode != 0:
        message = re.search(r"^ERROR.*", done.stdout, re.M)
        error = message[0] if message else f"ends with status {done.returncode}"
    # Binary files follow the order of atoms in memory, and logs hold timings.
    return Run(error, done.stdout, {name: "" if "\0" in text or "Loop time of" in text else text
                                    for name, text in written.items()})


def difference(gale: Run, stock: Run, ignored: list[str], tolerance: float = TOLERANCE) -> str:
    if "\n  tabulated: " in gale.screen:
        tolerance = max(tolerance, TABULATED_TOLERANCE)
    compare = partial(first_difference, tolerance=tolerance, ignored=ignored)
    if gale.error:
        return gale.error
    if found := compare(thermo_tables(gale.screen), thermo_tables(stock.screen)):
        return f"thermo: {found}"
    if gale.files.keys() != stock.files.keys():
        return f"only one writes {', '.join(sorted(gale.files.keys() ^ stock.files.keys()))}"
    for name, text in sorted(stock.files.items()):
        ours = gale.files[name]
        if ours != text and (found := compare(file_tables(ours), file_tables(text))):
            return f"{name}: {found}"
    return ""


def causes_in(screen: str) -> list[str]:
    ways = re.findall(r"^GALE: .* on \w+, \w+, (.*)", screen, re.M)
    causes = [cause for way in ways if ": " in way for cause in way.partition(": ")[2].split("; ")]
    return sorted(set(causes)) if ways else ["the log has no GALE line"]


def check(setup: Setup, script: Path) -> Result:
    name = str(script.relative_to(setup.examples))
    with tempfile.TemporaryDirectory(prefix="gale-example-") as temporary:
        folder = setup.keep / name if setup.keep else Path(temporary)
        stock = run(script, setup, folder / "stock", with_gale=False, edit=with_corrections)
        if stock.error or not thermo_tables(stock.screen):
            return Result(name, skipped=stock.error or "has no run")
        gale = run(script, setup, folder / "gale", with_gale=True)
        ignored = ROUNDING.get(name, [])
        result = Result(name, fault=difference(gale, stock, ignored), causes=causes_in(gale.screen))
        if result.fault:
            other = run(script, setup, folder / "nudged", with_gale=False,
                        edit=lambda text: nudged(with_corrections(text)))
            if not other.error and any(difference(other, stock, ignored, level) and
                                       not difference(gale, stock, ignored, 10 * level)
                                       for level in NOISE_LEVELS):
                result.fault, result.sensitive = "", True
    return result


def report(results: list[Result]) -> bool:
    ran = [result for result in results if not result.skipped]
    resident = sum(not result.causes for result in ran)
    faults = sum(bool(result.fault) for result in ran)
    causes = Counter(cause for result in ran for cause in
                     {re.sub(r"\b(fix|compute) \S+ \(", r"\1 (", c) for c in result.causes})
    print("\nCauses of not being resident:")
    for cause, count in causes.most_common():
        print(f"{count:4}  {cause}")
    large = sum(result.skipped.startswith("takes over") for result in results)
    print(f"\n{len(results)} examples have such a pair style. Once shortened, stock LAMMPS "
          f"cannot run {len(results) - len(ran) - large}, and {large} take too long.\n"
          f"Of the other {len(ran)}, {faults} differ from stock and {resident} are resident.\n"
          f"{sum(result.sensitive for result in ran)} differ only as stock does from itself.")
    return bool(ran) and faults == 0 and resident >= RESIDENT_SHARE * len(ran)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for paths")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="GALE's build folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave all runs")
    parser.add_argument("--verbose", action="store_true", help="list every example")
    options = parser.parse_args()
    build = options.build.resolve()
    potentials = (build / "potentials").resolve()
    setup = Setup(build / "bin/lmp", build / "plugins", potentials.parent / "examples", potentials,
                  options.keep and options.keep.resolve())
    if not setup.examples.is_dir() or not (setup.plugins / "libgale_host.so").exists():
        parser.error(f"{build} holds no GALE that was built for a LAMMPS with examples")

    scripts = [path for path in sorted(setup.examples.rglob("in.*"))
               if re.search(options.pattern, str(path.relative_to(setup.examples)))
               and path.is_file() and is_wanted(path, setup)]
    results = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for result in pool.map(partial(check, setup), scripts):
            results.append(result)
            if result.fault:
                print(f"DIFFERS       {result.name}: {result.fault}", flush=True)
            if result.causes:
                print(f"not resident  {result.name}: {'; '.join(result.causes)}", flush=True)
            elif options.verbose:
                print(f"skipped       {result.name}: {result.skipped}" if result.skipped
                      else f"resident      {result.name}", flush=True)
    return 0 if report(results) else 1


if __name__ == "__main__":
    sys.exit(main())
