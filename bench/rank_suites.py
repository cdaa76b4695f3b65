"""The suites with several ranks, and the model of several GPUs that docs/ranks.md explains."""

import math
from dataclasses import dataclass, replace

from jobs import Options, Rows, resident, workload
from timing import Profile, Program, gale, median, medians, run_once

CELLS = 64  # along each edge of in.lj, for a million atoms
MODELLED = {"lj": CELLS, "eam": 64, "water": 32}  # with their `n` for one GPU
GPUS = 8


def team(count: int, engines: int, options: str = "") -> Program:
    proof = "cuda, mixed, resident" + (f"\n  {count} ranks on {engines} eng" if count > 1 else "")
    return gale(f"device cuda {options}", proof, count)


def profiled(engines: int) -> Program:
    return team(engines, engines, f"gpus 0 engines {engines} direct off profile on")


def ranks(options: Options) -> Rows:
    yield ["workload, on one GPU", "1 rank", "8 ranks", "percent"]
    for name in ["lj", "gayberne", "tension", "water"]:
        one, eight = medians([resident(), team(8, 1, "gpus 0")], workload(name), options.repeats)
        yield [f"in.{name}", one.rate, eight.rate, 100 * eight.rate / one.rate]


def replicas(options: Options) -> Rows:
    counts = (2, 8)
    yield ["atoms a replica", "in.glass alone", *(f"{count} replicas, in all" for count in counts)]
    alone = team(1, 1, "gpus 0")
    for size in (6, 13, 40):
        plain = median(alone, workload("glass", n=size), options.repeats)
        row: list[object] = [plain.atoms, plain.rate]
        for count in counts:
            partitions = ["-partition", f"{count}x1", "-screen", "none"]
            program = replace(alone, command=[*alone.command, *partitions], ranks=count)
            row.append(count * median(program, workload("temper", n=size), options.repeats).rate)
        yield row


@dataclass(frozen=True)
class Link:
    name: str
    latency: float  # microseconds for the messages of one exchange, and for a round of a collective
    bandwidth: float  # bytes a microsecond, for each GPU
    staged: bool

    def wait(self, profile: Profile) -> float:
        """Whatever of each kind of exchange outlasts its cover."""
        total = 0.0
        for kind, own in profile.exchanges.items():
            rounds = math.log2(GPUS) if kind == "sums" else 1
            travel = own.count * rounds * self.latency + own.size / self.bandwidth
            total += max(travel + (own.copies if self.staged else 0) - own.cover, 0)
        return total


LINKS = [Link("one node, GPU-aware MPI", 10, 200e3, False),
         Link("a network, GPU-aware MPI", 20, 25e3, False),
         Link("one node, through the host", 10, 10e3, True)]


def model(options: Options) -> Rows:
    yield ["a model, not a measurement", "atoms a GPU", "alone: µs a step", "its work",
           f"work as one of {GPUS}", *(f"percent: {link.name}" for link in LINKS)]
    measured = {}
    for name, size in MODELLED.items():
        alone = median(resident(), workload(name, n=size), options.repeats)
        step = 1e6 * alone.seconds / alone.steps
        # The warm-up ends after the early measurements of the precision.
        brief = workload(name, warm=105, steps=100)
        work = run_once(profiled(1), brief.but(n=size)).profile.work
        among = measured[name] = run_once(profiled(GPUS), brief.but(n=2 * size)).profile
        yield [f"in.{name}", alone.atoms, step, work, among.work,
               *(100 * step / (step + among.work - work + link.wait(among)) for link in LINKS)]
    yield []
    yield ["its terms, in a step", "kind", "exchanges", "bytes", "µs of copies", "µs of cover"]
    for name, profile in measured.items():
        for kind, own in profile.exchanges.items():
            yield [f"in.{name}", kind, own.count, int(own.size), own.copies, own.cover]


def gpus(options: Options) -> Rows:
    yield ["in.lj, a rank for each GPU", "weak: atoms", "rate", "percent", "strong: rate",
           "percent"]
    one = median(resident(), workload("lj", n=CELLS), options.repeats).rate
    for count in options.gpus:
        program = team(count, count)
        weak, strong = (median(program, workload("lj", n=cells), options.repeats)
                        for cells in (round(CELLS * count ** (1 / 3)), 2 * CELLS))
        yield [count, weak.atoms, weak.rate, 100 * weak.rate / (count * one),
               strong.rate, 100 * strong.rate / (count * one)]
