"""What all suites share."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import WORKLOADS, Program, Workload, gale

Rows = Iterator[list[object]]


@dataclass(frozen=True)
class Options:
    peer: Path | None
    splits: list[tuple[int, int]]  # ranks and threads
    repeats: int
    born_data: Path | None
    gpus: list[int]  # counts
    gromacs: Path | None


def workload(name: str, **variables: object) -> Workload:
    return Workload(WORKLOADS / f"in.{name}", variables)


def resident(precision: str = "mixed") -> Program:
    """A start whose forces cancel, as on a lattice, is in double until the atoms have moved."""
    later = rf"double, resident[\s\S]*from step \d+, in {precision} precision"
    return gale(f"device cuda precision {precision}", f"cuda, ({precision}, resident|{later})")
