"""Turns one of LAMMPS's example inputs into a short one whose output can be compared."""

import re

STEPS = 20
ITERATIONS = 5  # line searches amplify rounding, and some examples minimize many times over
PASSES = 2  # of a loop
AVERAGES = ("ave/time", "ave/chunk", "ave/atom", "ave/histo", "ave/correlate")

WIDE_THERMO = "thermo_modify format float %.17g"
FINAL_ATOMS = "final-atoms.dump"
EPILOGUE = (f"write_dump all custom {FINAL_ATOMS} id type x y z vx vy vz fx fy fz "
            "modify format float %.17g\n")


def commands_of(script: str) -> list[str]:
    """One command each, with continued lines joined and without comments."""
    commands = re.findall(r'(?:""".*?"""|[^\n])+', re.sub(r"&[ \t\r]*\n", " ", script), re.S)
    code = re.compile(r'''(?:""".*?"""|"[^"]*"|'[^']*'|[^#])*''', re.S)
    return [text for command in commands
            if (match := code.match(command)) and (text := match[0].strip())]


def at_most(limit: int, count: str) -> tuple[list[str], str]:
    """Commands to come first, and a count of no more than `limit`."""
    if count.isdigit():
        return [], str(min(int(count), limit))
    return [f"variable asked_count equal {count}"], \
        f"$(ternary(v_asked_count<{limit},v_asked_count,{limit}))"


def shortened_command(command: str) -> list[str]:
    words = re.findall(r'''(?:\$\(.*?\)(?=\s|$)|""".*?"""|"[^"]*"|'[^']*'|\S)+''', command, re.S)
    match words:
        case ["run", count, *rest]:
            first, count = at_most(STEPS, count)
            keywords = [word for word in rest if word != "upto"]
            return [*first, WIDE_THERMO, " ".join(["run", count, *keywords])]
        case ["minimize", energy, force, count, evaluations]:
            first, count = at_most(ITERATIONS, count)
            return [*first, WIDE_THERMO, f"minimize {energy} {force} {count} {evaluations}"]
        # So that the few steps have output, and averages are ready when the script reads them.
        case ["thermo", _]:
            return [f"thermo {STEPS // 2}"]
        case ["fix", name, group, style, _, _, _, *rest] if style in AVERAGES:
            return [" ".join(["fix", name, group, style, f"2 {STEPS // 4} {STEPS // 2}", *rest])]
        case ["variable", name, "loop", count] if count.isdigit():
            return [f"variable {name} loop {min(int(count), PASSES)}"]
        case ["shell", *rest]:  # some download files, or delete what is to be compared
            return [command] if rest[:1] == ["mkdir"] else []
        # GALE departs from stock on purpose in these: docs/reliability.md.
        case ["fix", _, _, "langevin" | "langevin/drude", *_] | ["dihedral_style", "opls"]:
            return ["suffix off", command, "suffix on"]
        case ["pair_style", *rest] if re.search(r"long|tip4p", " ".join(rest)):
            # The last setting before the cutoffs is alpha_C.
            hard = re.sub(r"(lj/cut/tip4p/long/soft(?:\s+\S+){7})\s+\S+", r"\1 0.0", command)
            return [hard, "pair_modify table 0"]
        case ["pair_style", "born/coul/dsf/cs" | "born/coul/wolf/cs", *_]:
            return [command, "displace_atoms shells move 0.01 0.02 0.03 units box"]
        case ["neighbor", "0" | "0.0", style]:
            return [f"neighbor 0.01 {style}"]
        case ["variable", "atomjiggle", *_]:  # such moves are seeded by the positions' last bits
            return ["variable atomjiggle equal 0"]
        case ["if", *_]:
            command = re.sub(r'"fix \S+ \S+ langevin [^"]*"', r'"suffix off" \g<0> "suffix on"',
                             command)
            return [re.sub(r'"run +\d{3,}', f'"run {STEPS}', command)]
    return [command]


def shortened(script: str) -> str:
    # GALE counts every pair, and stock only those on its list.
    if re.search(r"^compute\s.*\srdf\s.*\scutoff\s", script, re.M):
        script = re.sub(r"\bcheck\s+no\b", "every 1 delay 0 check yes", script)
    return "".join(f"{line}\n" for command in commands_of(script)
                   for line in shortened_command(command))


def nudged(script: str) -> str:
    """With the atoms of each data file and lattice a few roundings away."""
    nudge = "displace_atoms all random 1e-14 1e-14 1e-14 1 units box"
    return re.sub(r"^(read_data|create_atoms) .*\n", rf"\g<0>{nudge}\n", script, flags=re.M)


def with_corrections(script: str) -> str:
    """With GALE's host code where the stock code has a fault: docs/reliability.md."""
    script = re.sub(r"(/coul/long/soft)(?=\s)", r"\1/gale", script)
    return re.sub(r"^(fix\s+\S+\s+\S+\s+rattle)\b", r"\1/gale", script, flags=re.M)
