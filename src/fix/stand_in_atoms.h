// A few made-up atoms for the stock code of a fix to work on, such as the centers of its groups.
#pragma once

#include <vector>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "interface/vec3.h"

namespace gale {

struct StandInAtom {
  Vec3d x, v;
  double mass;
  int mask;
  Vec3d f{};
};

// The first rank shows them to `code`, and the others none. Then all have what it has made of them.
template <class Code>
void with_atoms(LAMMPS_NS::LAMMPS *lmp, std::vector<StandInAtom> &atoms, const Code &code) {
  using LAMMPS_NS::imageint;
  std::vector<double *> x;
  std::vector<double *> v;
  std::vector<double *> f;
  std::vector<double> mass;
  std::vector<int> mask;
  for (StandInAtom &one : atoms) {
    x.push_back(&one.x.x);
    v.push_back(&one.v.x);
    f.push_back(&one.f.x);
    mass.push_back(one.mass);
    mask.push_back(one.mask);
  }
  const imageint no_shift = IMGMAX;
  std::vector<imageint> image(atoms.size(), no_shift << IMG2BITS | no_shift << IMGBITS | no_shift);
  {
    LAMMPS_NS::Atom &real = *lmp->atom;
    const Scoped<int> count(real.nlocal, lmp->comm->me == 0 ? static_cast<int>(atoms.size()) : 0);
    const Scoped<double **> positions(real.x, x.data());
    const Scoped<double **> velocities(real.v, v.data());
    const Scoped<double **> forces(real.f, f.data());
    const Scoped<double *> masses(real.rmass, mass.data());
    const Scoped<int *> groups(real.mask, mask.data());
    const Scoped<imageint *> images(real.image, image.data());
    code();
  }
  MPI_Bcast(atoms.data(), static_cast<int>(atoms.size() * sizeof(StandInAtom)), MPI_BYTE, 0,
            lmp->world);
}

}  // namespace gale
