"""What is timed. Each suite yields the rows of a table, the heading first."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gromacs import water_rate
from jobs import Options, Rows, resident, workload
from production_suite import production
from rank_suites import gpus, model, ranks, replicas
from timing import (WORKLOADS, Program, Timing, Workload, gale, gpu_package, median, medians,
                    run_once, stock)

ROOT = WORKLOADS.parents[1]

# For each workload: the default of `n`, the size with ten times the atoms, and smaller ones.
SIZES = {"gayberne": (20, 43, (3, 5, 10)), "lj": (64, 138, (6, 10, 20, 36)),
         "coulomb": (32, 69, (5, 8, 16)), "eam": (64, 138, (6, 10, 20, 36))}
# Runs in which LAMMPS moves the atoms are slow enough to be timed over fewer steps.
HOST_STEPS = 200


def offloading(count: int) -> Program:
    return gale("device cuda resident off", "cuda, mixed, offload", count)


def lammps_source() -> Path:
    """The tree that holds LAMMPS's potentials, for its own inputs and data."""
    return Path(os.environ["LAMMPS_POTENTIALS"]).resolve().parent


def best_peer(options: Options, job: Workload) -> tuple[Timing, str] | None:
    if options.peer is None:
        return None
    job = job.but(steps=HOST_STEPS)
    programs = [gpu_package(options.peer, *split) for split in options.splits]
    tried = [(run_once(program, job), program) for program in programs]
    first, best = max(tried, key=lambda pair: pair[0].rate)
    runs = [first, *(run_once(best, job) for _ in range(options.repeats - 1))]
    return sorted(runs, key=lambda t: t.rate)[len(runs) // 2], f"{best.ranks} × {best.threads}"


def everyday(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "host visits", "GPU package", "its ranks × threads"]
    for name in ["tension", "indent", "gayberne_cell", "viscosity", "lj_berendsen", "cascade"]:
        job = workload(name)
        ours = median(resident(), job, options.repeats)
        peer = best_peer(options, job.but(timed=HOST_STEPS))
        yield [f"in.{name}", ours.atoms, ours.rate, ours.visits,
               *([peer[0].rate, peer[1]] if peer else ["", ""])]


def formulas(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "host visits"]
    for name in ["polycrystal", "active", "electrolyte"]:
        ours = median(resident(), workload(name), options.repeats)
        yield [f"in.{name}", ours.atoms, ours.rate, ours.visits]


def structure(options: Options) -> Rows:
    yield ["workload", "atoms", "ms for cna/atom and centro/atom"]
    often, once = (median(resident(), workload("structure", steps=200, every=every),
                          options.repeats) for every in (10, 200))
    yield ["in.structure", often.atoms, 1e3 * (often.seconds - once.seconds) / 19]


def defaults(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "µs a step", "bytes an atom"]
    for job in [*(workload("glass", n=size) for size in (6, 13, 64)),
                *(workload("alloy", n=size) for size in (20, 64)),
                workload("lj_nvt", every=1, check="yes")]:
        ours = median(resident(), job, options.repeats)
        yield [job.script.name, ours.atoms, ours.rate, 1e6 * ours.seconds / ours.steps,
               ours.device_bytes / ours.atoms]


def small(options: Options) -> Rows:
    yield ["workload", "atoms", "µs a step"]
    for name in ["polymer", "film", "slab", "sllod", "salt"]:
        ours = median(resident(), workload(name), options.repeats)
        yield [f"in.{name}", ours.atoms, 1e6 * ours.seconds / ours.steps]


def visits(options: Options) -> Rows:
    yield ["workload", "GALE", "host visits", "offloaded"]
    for name in ["lj", "lj_average", "lj_lineforce"]:
        ours = median(resident(), workload(name), options.repeats)
        yield [f"in.{name}", ours.rate, ours.visits, ""]
    ours, offloaded = medians([resident(), offloading(1)], workload("lj_unknown"), options.repeats)
    yield ["in.lj_unknown", ours.rate, ours.visits, offloaded.rate]


def dumps(options: Options) -> Rows:
    yield ["in.lj_dump, every 1,000 steps", "GALE", "percent of the speed without"]
    plain = median(resident(), workload("lj", steps=10000), options.repeats).rate
    yield ["no dump", plain, 100]
    for style, columns, order in [("atom", "", "off"), ("custom", "id type x y z", "id"),
                                  ("custom", "id type x y z vx vy vz", "off"), ("xyz", "", "id")]:
        job = workload("lj_dump", output=f"{style} 1000 lj.dump {columns}", order=order)
        rate = median(resident(), job, options.repeats).rate
        yield [f"{style} {columns}".strip() + f", sort {order}", rate, 100 * rate / plain]


def headline(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "GPU package", "its ranks × threads", "ratio"]
    for name, size in [("gayberne", 20), ("gayberne", 10), ("resquared", 20), ("lj", 64),
                       ("lj", 20), ("coulomb", 32), ("eam", 64)]:
        job = workload(name, n=size)
        ours = median(resident(), job, options.repeats)
        peer = best_peer(options, job)
        theirs = [peer[0].rate, peer[1], ours.rate / peer[0].rate] if peer else ["", "", ""]
        yield [f"in.{name}", ours.atoms, ours.rate, *theirs]


def checked(options: Options) -> Rows:
    yield ["workload, with `every 1 check yes`", "atoms", "GALE"]
    default_rule = workload("lj", every=1, check="yes")
    chains = Workload(lammps_source() / "bench/in.chain.scaled", {"x": 2, "y": 2, "z": 2})
    for job in [default_rule, default_rule.but(n=20, steps=5000), chains]:
        if job.script.exists():
            ours = median(resident(), job, options.repeats)
            yield [job.script.name, ours.atoms, ours.rate]


def water(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "bytes an atom", "GROMACS", "ratio"]
    for size, steps in [(16, 5000), (32, 2000), (64, 400)]:
        ours = median(resident(), workload("water", n=size, steps=steps), options.repeats)
        peer = water_rate(options.gromacs, size, 4 * steps) if options.gromacs else None
        theirs: list[object] = [peer, ours.rate / peer] if peer else ["", ""]
        yield ["in.water", ours.atoms, ours.rate, ours.device_bytes / ours.atoms, *theirs]


def molecular(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "host visits", "bytes an atom"]
    rhodopsin = [Workload(lammps_source() / "bench/in.rhodo.scaled", {"x": n, "y": n, "z": n})
                 for n in (1, 2)]
    for job in [workload("water_npt"), *rhodopsin, workload("rigid")]:
        if job.script.exists():
            ours = median(resident(), job, options.repeats)
            yield [job.script.name, ours.atoms, ours.rate, ours.visits,
                   ours.device_bytes / ours.atoms]


def boundaries(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "seconds for the process"]
    by_default = gale("device cuda", "cuda, mixed, resident")
    for title, job in [("in.segregation", workload("segregation")),
                       ("the same with sgcmc", workload("segregation", mc="sgcmc")),
                       ("in.gbsearch, 20 trials", workload("gbsearch", trials=20))]:
        ours = median(by_default, job, options.repeats)
        yield [title, ours.atoms, ours.rate, ours.whole_seconds]


def many_body(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "bytes an atom"]
    melt = workload("compound", edge=5.3, heat=12000, hold=3000, n=24)
    for title, job in [
            *((f"in.{name}", job) for name in ("tersoff", "sw", "meam")
              for job in (workload(name), workload(name, n=86, steps=30))),
            ("in.si_kappa", workload("si_kappa")),
            ("SiC, tersoff", workload("compound")),
            ("SiC, vashishta", workload("compound", style="vashishta", n=20,
                                        files="SiC.vashishta Si C")),
            ("SiC, meam", workload("compound", style="meam", n=20,
                                   files="library.meam Si C SiC.meam Si C")),
            ("molten Si, tersoff", melt.but(files="Si.tersoff Si Si", hold=3500)),
            ("molten Si, sw", melt.but(style="sw", files="Si.sw Si Si"))]:
        ours = median(resident(), job, options.repeats)
        yield [title, ours.atoms, ours.rate, ours.device_bytes / ours.atoms]


def soft_matter(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE"]
    for job in [workload("biaxial"), workload("biaxial", n=30, steps=500), workload("gb_polar"),
                workload("gayberne"), workload("gayberne_field"), workload("dpd"),
                workload("dpd", n=16, steps=3000)]:
        ours = median(resident(), job, options.repeats)
        yield [job.script.name, ours.atoms, ours.rate]


def tables(options: Options) -> Rows:
    yield ["workload", "GALE"]
    for title, job in [("in.lj_mie", workload("lj_mie")),
                       *((f"in.lj_table, {lookup}", workload("lj_table", lookup=lookup))
                         for lookup in ("linear", "spline"))]:
        yield [title, median(resident(), job, options.repeats).rate]


def silica(options: Options) -> Rows:
    yield ["workload", "atoms", "BKS", "lj/cut/coul/long", "percent"]
    bks, plain = (median(resident(), workload("silica", pair=pair), options.repeats)
                  for pair in ("bks", "lj"))
    yield ["in.silica", bks.atoms, bks.rate, plain.rate, 100 * bks.rate / plain.rate]


def double(options: Options) -> Rows:
    yield ["workload, in double", "atoms", "seconds", "rate"]
    liquid = median(resident("double"), workload("lj"), options.repeats)
    yield ["in.lj", liquid.atoms, liquid.seconds, liquid.rate]
    boundary = median(resident("double"), workload("grain_boundary"), options.repeats)
    yield ["in.grain_boundary", boundary.atoms, boundary.seconds, ""]


def ensembles(options: Options) -> Rows:
    yield ["workload", "GALE", "percent of NVE"]
    for base, variants in [("gayberne", ["npt"]), ("lj", ["nvt", "langevin"])]:
        plain = median(resident(), workload(base), options.repeats).rate
        for variant in variants:
            rate = median(resident(), workload(f"{base}_{variant}"), options.repeats).rate
            yield [f"in.{base}_{variant}", rate, 100 * rate / plain]


def born_data(options: Options, folder: str) -> Path:
    """The molecule that was asked for, or else Trp-cage, converted into `folder`."""
    if options.born_data is not None:
        return options.born_data
    source = ROOT / "examples/trpcage/trpcage"
    subprocess.run([ROOT / "tools/amber2gale", f"{source}.prmtop", f"{source}.rst7",
                    "--model", "obc2", "--output", Path(folder, "trpcage")],
                   check=True, stdout=subprocess.DEVNULL)
    return Path(folder, "trpcage.data")


def born(options: Options) -> Rows:
    yield ["workload", "atoms", "steps a second"]
    with tempfile.TemporaryDirectory() as folder:
        data = born_data(options, folder)
        for nx, ny, nz, steps in [(1, 1, 1, 10000), (2, 2, 2, 5000), (3, 3, 9, 300)]:
            job = workload("born", data=data, nx=nx, ny=ny, nz=nz, warm=steps // 5, steps=steps)
            timing = median(resident(), job, options.repeats)
            yield ["in.born", timing.atoms, timing.steps / timing.seconds]
        job = workload("born_shake", data=data, nx=1, ny=1, nz=1, warm=2000, steps=10000)
        timing = median(resident(), job, options.repeats)
        yield ["in.born_shake", timing.atoms, timing.steps / timing.seconds]


def offload(options: Options) -> Rows:
    yield ["workload, offloaded", "ranks", "GALE", "GPU package", "ratio"]
    jobs = [workload(name) for name in SIZES] + [workload("water", n=16)]
    for count in sorted({count for count, _ in options.splits}):
        program = offloading(count)
        for job in (job.but(warm=HOST_STEPS // 4, steps=HOST_STEPS) for job in jobs):
            ours = median(program, job, options.repeats).rate
            theirs: list[object] = ["", ""]
            if options.peer:
                peer = median(gpu_package(options.peer, count, 1), job, options.repeats).rate
                theirs = [peer, ours / peer]
            yield [job.script.name, count, ours, *theirs]


def sizes(options: Options) -> Rows:
    yield ["workload", "atoms", "GALE", "bytes an atom"]
    for name, (usual, tenfold, smaller) in SIZES.items():
        for size in (*smaller, usual, tenfold):
            timing = median(resident(), workload(name, n=size), options.repeats)
            yield [f"in.{name}", timing.atoms, timing.rate, timing.device_bytes / timing.atoms]


def cpu(options: Options) -> Rows:
    yield ["workload, one core", "atoms", "GALE", "stock", "ratio"]
    program = gale("device auto", "(host|stock)")
    program.environment["CUDA_VISIBLE_DEVICES"] = ""
    for name, size in [("gayberne", 4), ("lj", 20), ("coulomb", 8), ("eam", 16)]:
        job = workload(name, n=size, steps=HOST_STEPS)
        ours, theirs = medians([program, stock()], job, options.repeats)
        yield [f"in.{name}", ours.atoms, ours.rate, theirs.rate, ours.rate / theirs.rate]


def threads(options: Options) -> Rows:
    counts = [count for count in (1, 2, 4, 8, 16) if count <= len(os.sched_getaffinity(0))]
    yield ["steps a second, by threads", "atoms", *map(str, counts)]
    programs = [replace(gale("device host", "host, double, resident"), threads=count)
                for count in counts]
    with tempfile.TemporaryDirectory() as folder:
        for job in (workload("gayberne", n=8),
                    workload("born", data=born_data(options, folder), nx=2, ny=2, nz=1)):
            timings = medians(programs, job.but(warm=10, steps=HOST_STEPS // 2), options.repeats)
            yield [job.script.name, timings[0].atoms, *(t.steps / t.seconds for t in timings)]


SUITES: dict[str, Callable[[Options], Rows]] = {
    suite.__name__: suite
    for suite in (everyday, formulas, structure, defaults, small, visits, dumps, headline, checked,
                  water, molecular, boundaries, many_body, soft_matter, tables, silica, double,
                  ensembles, born, offload, sizes, cpu, threads, ranks, replicas, model,
                  gpus, production)}
