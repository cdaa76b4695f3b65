"""The commands that the wheel installs. Each becomes a program of the installation inside it."""

import argparse
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from .home import EXAMPLES, HOME, LAUNCHER


def _become(program: Path, arguments: list[str]) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, [str(program), *arguments])


def _use_this_installation() -> None:
    """A GALE that the shell was set up for would otherwise take the place of this one."""
    others = [folder for folder in os.environ.get("LAMMPS_PLUGIN_PATH", "").split(":")
              if folder and not Path(folder, "galeplugin.so").exists()]
    os.environ.update(GALE_ROOT=str(HOME), GALE_LMP=str(LAUNCHER),
                      GALE_PYTHON=sys.executable, LAMMPS_PLUGIN_PATH=":".join(others))


def gale() -> NoReturn:
    _become(LAUNCHER, sys.argv[1:])


def amber2gale() -> NoReturn:
    _use_this_installation()
    _become(HOME / "tools/amber2gale", sys.argv[1:])


def example() -> NoReturn:
    parser = argparse.ArgumentParser(
        description="Runs one of GALE's examples, and leaves its results in ./gale-NAME.",
        epilog=f"The inputs, and a page on each, are in {EXAMPLES}")
    parser.add_argument("name", choices=sorted(run.parent.name for run in EXAMPLES.glob("*/run")))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for lmp, such as -var n 10")
    options = parser.parse_args()
    _use_this_installation()
    _become(EXAMPLES / options.name / "run", options.arguments)
