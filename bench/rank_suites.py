"""The suites with several ranks, and the model of several GPUs that docs/ranks.md explains."""

import math
from dataclasses import dataclass, replace

from jobs import Options, Rows, resident, workload
from timing import Program, Timing, gale, median, medians, run_once

STAGES = ("choose", "pack", "to host", "MPI", "to device", "unpack", "interior", "boundary")
CELLS = 64  # along each edge of in.lj, for a million atoms
COLLECTIVES_A_STEP = 7 / 20  # in.lj's, which all belong to its rebuilds
# Microseconds of its kernel on an H100. A lone GPU's pair kernel does that work too.
INTEGRATION_OF_AN_ATOM = 53 / 2**20
MAP_BYTES_A_STEP = 1536 / 20  # that every engine gets from every other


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


def halos(_: Options) -> Rows:
    yield ["workload", "engines", "bytes", *STAGES]
    for name, counts in [("lj", (2, 4, 8)), ("gayberne", (8,)), ("eam", (8,)), ("water", (8,))]:
        for engines in counts:
            halo = run_once(profiled(engines), workload(name, warm=40, steps=100)).halo
            yield [f"in.{name}", engines, int(halo["bytes"]), *(halo[stage] for stage in STAGES)]


@dataclass(frozen=True)
class Link:
    name: str
    gpus: int
    latency: float  # microseconds for the messages of one exchange, and for a round of a collective
    bandwidth: float  # bytes a microsecond, for each GPU
    staged: bool


LINKS = [Link("one node, GPU-aware MPI", 8, 10, 200e3, False),
         Link("one node, through the host", 8, 10, 10e3, True),
         Link("a network, GPU-aware MPI", 512, 20, 25e3, False),
         Link("a network, through the host", 512, 20, 10e3, True)]


def microseconds(timing: Timing) -> float:
    return 1e6 * timing.seconds / timing.steps


@dataclass(frozen=True)
class Domain:
    """A cube of in.lj, alone on a GPU and as one of eight."""

    step: float
    forces: float
    atoms: int
    halo: dict[str, float]

    @staticmethod
    def measure(cells: int, repeats: int) -> "Domain":
        brief = workload("lj", warm=40, steps=100)
        return Domain(microseconds(median(resident(), workload("lj", n=cells), repeats)),
                      run_once(profiled(1), brief.but(n=cells)).halo["interior"], 4 * cells**3,
                      run_once(profiled(8), brief.but(n=2 * cells)).halo)

    def step_among(self, link: Link, wait: float) -> float:
        """Each timed stage holds a `wait`. In a run, the boundary and both unpackings do not."""
        halo = self.halo
        work = sum(halo[stage] for stage in ("choose", "pack", "unpack", "interior", "boundary"))
        work += INTEGRATION_OF_AN_ATOM * self.atoms - 3 * wait
        travel = link.latency + halo["bytes"] / link.bandwidth
        travel += halo["to host"] + halo["to device"] if link.staged else 0
        collectives = (COLLECTIVES_A_STEP * link.latency * math.log2(link.gpus)
                       + MAP_BYTES_A_STEP * link.gpus / link.bandwidth)
        return self.step - self.forces + work + max(travel - halo["interior"], 0) + collectives


def model(options: Options) -> Rows:
    yield ["a model, not a measurement", "GPUs", "weak: µs a step", "percent",
           "strong: µs a step", "percent"]
    shares = {8: Domain.measure(CELLS, options.repeats),
              512: Domain.measure(CELLS // 4, options.repeats)}
    million = shares[8]
    wait = shares[512].halo["pack"]  # there is next to nothing to pack
    for link in LINKS:
        weak, strong = (share.step_among(link, wait) for share in (million, shares[link.gpus]))
        yield [link.name, link.gpus, weak, 100 * million.step / weak,
               strong, 100 * 8 * million.step / (link.gpus * strong)]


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
