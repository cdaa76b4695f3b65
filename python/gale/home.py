"""The folder that holds GALE's plugins: the package of a wheel, an installation or a build."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

HOME = _PACKAGE if (_PACKAGE / "plugins").is_dir() else _PACKAGE.parents[1]
LAUNCHER = HOME / "bin/gale"
EXAMPLES = HOME / "examples" if (HOME / "examples").is_dir() else HOME.parent / "examples"
