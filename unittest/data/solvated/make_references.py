"""Makes the named systems, or all, in the current folder. Needs tleap, ParmEd and OpenMM."""

import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmm
import parmed
from openmm import app, unit

CUTOFF = 8 * unit.angstrom
# In a truncated octahedron, the Reference platform misses some pairs near the cutoff.
PLATFORM = openmm.Platform.getPlatformByName("CPU")
SYSTEMS = {
    "tip3p": "solvateBox peptide TIP3PBOX {4.5 5.5 7.5} 0.8",
    "spce": "solvateOct peptide SPCBOX 4.5 0.8",
    "opc": "solvateOct peptide OPCBOX 4.5 0.8",
    "ff19sb": 'impose peptide {{1 18}} {{"C" "N" "CA" "C" -60} {"N" "CA" "C" "N" -45}}\n'
              "alignAxes peptide\nsolvateBox peptide OPCBOX 3.5 0.8",
}
PLAIN = {"protein": "ff14SB", "residues": "LYS SER"}
# One residue for each of the sixteen maps.
MAPPED = {"protein": "ff19SB", "water": "opc",
          "residues": "PRO GLY ALA SER THR VAL ASN ASP GLU ARG LYS LEU GLN CYS GLH ASH"}
LEAP = """\
source leaprc.protein.{protein}
source leaprc.water.{water}
peptide = sequence {{ACE {residues} NME}}
{solvate}
addIons peptide Cl- 2
addIons peptide Na+ 1
saveAmberParm peptide leap.prmtop leap.rst7
quit
"""


def build(water, folder):
    kind = MAPPED if water == "ff19sb" else {**PLAIN, "water": water}
    (folder / "leap.in").write_text(LEAP.format(solvate=SYSTEMS[water], **kind))
    subprocess.run(["tleap", "-f", "leap.in"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    parm = parmed.amber.AmberParm(str(folder / "leap.prmtop"), str(folder / "leap.rst7"))
    if water == "spce":  # an NBFIX
        parmed.tools.changeLJPair(parm, "@%Cl-", "@%OW", 4.6, 0.09).execute()
    parm.write_parm(str(folder / "system.prmtop"))
    return parm


def make_system(path, **options):
    return app.AmberPrmtopFile(str(path)).createSystem(
        nonbondedMethod=app.PME, nonbondedCutoff=CUTOFF, removeCMMotion=False, **options
    )


def settle(parm, folder):
    """Writes the state after 10 ps at 300 K and 1 bar, shaken so that no term is at rest."""
    system = make_system(folder / "system.prmtop", constraints=app.HBonds)
    system.addForce(openmm.MonteCarloBarostat(1, 300, 5))
    integrator = openmm.LangevinMiddleIntegrator(300, 5, 0.002)
    context = openmm.Context(system, integrator, PLATFORM, {"Threads": "1"})
    context.setPeriodicBoxVectors(*system.getDefaultPeriodicBoxVectors())
    context.setPositions(parm.positions)
    openmm.LocalEnergyMinimizer.minimize(context, 100, 100)
    integrator.step(5000)
    state = context.getState(getPositions=True)
    positions = state.getPositions(asNumpy=True).value_in_unit(unit.angstrom)
    scale = state.getPeriodicBoxVectors()[0][0].value_in_unit(unit.angstrom) / parm.box[0]
    restart = parmed.amber.Rst7(natom=len(positions), title="peptide in water")
    restart.coordinates = positions + np.random.default_rng(1).normal(0, 0.005, positions.shape)
    restart.box = [*(scale * parm.box[:3]), *parm.box[3:]]
    restart.write(str(folder / "system.rst7"))


def evaluate(folder):
    system = make_system(folder / "system.prmtop", rigidWater=False, ewaldErrorTolerance=1e-8)
    restart = app.AmberInpcrdFile(str(folder / "system.rst7"))
    system.setDefaultPeriodicBoxVectors(*restart.boxVectors)
    forces = {type(force).__name__: force for force in system.getForces()}
    for group, force in enumerate(forces.values()):
        force.setForceGroup(group)
    bonds = forces["HarmonicBondForce"]
    for k in range(bonds.getNumBonds()):  # in Amber, the bond to an extra point only places it
        i, j, length, _ = bonds.getBondParameters(k)
        if system.isVirtualSite(i) or system.isVirtualSite(j):
            bonds.setBondParameters(k, i, j, length, 0)

    def state(*names):
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), PLATFORM, {"Threads": "1"})
        context.setPositions(restart.positions)
        context.computeVirtualSites()
        groups = {forces[name].getForceGroup() for name in names or forces}
        return context.getState(getEnergy=True, getForces=True, groups=groups)

    def energy(*names):
        return state(*names).getPotentialEnergy().value_in_unit(unit.kilocalorie_per_mole)

    nonbonded = forces["NonbondedForce"]
    nonbonded.setPMEParameters(5.2, 96, 96, 96)
    with_tail = energy()
    nonbonded.setUseDispersionCorrection(False)
    if "CustomNonbondedForce" in forces:
        forces["CustomNonbondedForce"].setUseLongRangeCorrection(False)
    whole = state()
    total = whole.getPotentialEnergy().value_in_unit(unit.kilocalorie_per_mole)
    terms = {"bond": energy("HarmonicBondForce"), "angle": energy("HarmonicAngleForce"),
             "dihedral": energy("PeriodicTorsionForce"), "tail": with_tail - total}
    if "CMAPTorsionForce" in forces:
        terms["cmap"] = energy("CMAPTorsionForce")

    nonbonded.setPMEParameters(5.2, 12, 12, 12)
    for i in range(nonbonded.getNumParticles()):
        nonbonded.setParticleParameters(i, 0, *nonbonded.getParticleParameters(i)[1:])
    for k in range(nonbonded.getNumExceptions()):
        i, j, _, sigma, epsilon = nonbonded.getExceptionParameters(k)
        nonbonded.setExceptionParameters(k, i, j, 0, sigma, epsilon)
    uncharged = energy()
    terms["lj"] = uncharged - terms["bond"] - terms["angle"] - terms["dihedral"]
    terms["lj"] -= terms.get("cmap", 0)
    terms["coulomb"] = total - uncharged

    rows = whole.getForces(asNumpy=True).value_in_unit(unit.kilocalorie_per_mole / unit.angstrom)
    return terms, [row for i, row in enumerate(rows) if not system.isVirtualSite(i)]


def store(water, folder):
    terms, forces = evaluate(folder)
    np.savetxt(folder / "system.forces", forces, fmt="%.5f")
    Path(f"{water}.energies").write_text(
        "".join(f"{term} {value:.8f}\n" for term, value in terms.items())
    )
    for kind in "prmtop", "rst7", "forces":
        content = (folder / f"system.{kind}").read_bytes()
        Path(f"{water}.{kind}.xz").write_bytes(lzma.compress(content))


def main():
    for water in sys.argv[1:] or SYSTEMS:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            settle(build(water, folder), folder)
            store(water, folder)


if __name__ == "__main__":
    main()
