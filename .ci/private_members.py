#!/usr/bin/python3
"""Lists the private and protected members of LAMMPS that GALE uses, which a release may change.

It compiles again, with access control, the sources of build/ that are compiled without it. It
takes GCC.
"""

import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SWITCH = "-fno-access-control"
REFUSAL = re.compile(r"^(\S+?):\d+:\d+: error: '[^']*?LAMMPS_NS::(\w+)::(~?\w+)(?:\([^']*)?' is "
                     r"(?:private|protected) within", re.MULTILINE)


def complaints_of(entry: dict[str, str]) -> str:
    words = shlex.split(entry["command"])
    command = [word for word in words[:words.index("-o")] if word != SWITCH]
    return subprocess.run([*command, "-w", "-fsyntax-only", entry["file"]], text=True,
                          cwd=entry["directory"], env={**os.environ, "LC_ALL": "C"},
                          capture_output=True).stderr


def main() -> None:
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    unchecked = [entry for entry in entries if SWITCH in entry["command"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = "".join(pool.map(complaints_of, unchecked))
    members: dict[tuple[str, str], set[str]] = defaultdict(set)
    for source, owner, member in REFUSAL.findall(complaints):
        members[owner, os.path.relpath(ROOT / "build" / source, ROOT)].add(member)
    for (owner, source), names in sorted(members.items()):
        print(f"{owner} in {source}: {' '.join(sorted(names))}")


if __name__ == "__main__":
    main()
