"""Opens LAMMPS's own Python module on the library that GALE was built for."""

import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, Optional

from .home import HOME

_STOCK = HOME / "lib/python/lammps"


def lammps_module() -> ModuleType:
    """LAMMPS's module, which `import lammps` gives too. Its instances have GALE's styles."""
    source = _STOCK / "__init__.py"
    module = sys.modules.get("lammps")
    if module is None:
        _library()
        spec = importlib.util.spec_from_file_location("lammps", source)
        assert spec is not None and spec.loader is not None
        module = sys.modules["lammps"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        _attach_to_new_instances(module.lammps)
    if Path(module.__file__ or "").resolve() != source.resolve():
        raise ImportError(f"another LAMMPS is imported already ({module.__file__}), and a process "
                          "can hold only one. Call gale.lammps_module() in place of that import")
    return module


def _attach_to_new_instances(stock: Any) -> None:
    construct = stock.__init__

    @functools.wraps(construct)
    def construct_with_gale(instance: Any, *words: Any, **keywords: Any) -> None:
        construct(instance, *words, **keywords)
        reason = _library().gale_attach(instance.lmp)
        if reason is not None:
            instance.close()
        _check(reason)

    stock.__init__ = construct_with_gale


def _check(reason: Optional[bytes]) -> None:
    if reason is not None:
        raise RuntimeError(os.fsdecode(reason))


@functools.cache
def _library() -> ctypes.CDLL:
    """See src/launcher/attach.h."""
    library = ctypes.CDLL(str(_STOCK / "liblammps.so"), ctypes.RTLD_GLOBAL)
    for function in (library.gale_prepare, library.gale_arguments, library.gale_attach):
        function.restype = ctypes.c_char_p
    _check(library.gale_prepare(os.fsencode(HOME)))
    return library


def _with_gale_suffix(cmdargs: Sequence[str]) -> list[str]:
    given = [os.fsencode(word) for word in ("gale", *cmdargs)]
    words: list[bytes] = []
    keep = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(words.append)
    _check(_library().gale_arguments(len(given), (ctypes.c_char_p * len(given))(*given), keep))
    return [os.fsdecode(word) for word in words[1:]]


def lammps(cmdargs: Optional[Sequence[str]] = None, comm: Any = None) -> Any:
    """A `lammps.lammps` with GALE loaded and its suffix in force, or else a RuntimeError.

    `cmdargs` are lmp's arguments, and `comm` is a communicator of mpi4py.
    """
    if isinstance(cmdargs, str):
        raise TypeError(f"cmdargs takes a list of words, not the one string {cmdargs!r}")
    return lammps_module().lammps(cmdargs=_with_gale_suffix(cmdargs or ()), comm=comm)
