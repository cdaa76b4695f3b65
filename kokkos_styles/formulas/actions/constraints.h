// Rigid bonds and angles. Their formulas are in actions/cluster_frame.h.
#pragma once

#include "formulas/periods.h"
#include "interface/action.h"

namespace gale {

// A central atom with up to three others at fixed distances, or a rigid triangle.
struct alignas(16) Cluster {
  int atoms[4];       // the host's indices, from the center on; the center fills unused places
  double lengths[3];  // zero where unused
  int size;
  bool triangle;  // the third bond joins atoms 1 and 2, and not 0 and 3

  GALE_INLINE int bonds() const { return triangle ? 3 : size - 1; }
};

// What SHAKE has found for the bonds of a cluster.
struct Tensions {
  Vec3d bond[3];    // from the later atom to the earlier one
  double force[3];  // on the earlier one, over the length; zero where unused

  GALE_INLINE void add_virial(int k, double *sum) const {
    const Vec3d r = bond[k];
    const Vec3d f = r * force[k];
    const Tensor6 part{{r.x * f.x, r.y * f.y, r.z * f.z, r.x * f.y, r.x * f.z, r.y * f.z}};
    for (int c = 0; c < 6; ++c) sum[c] += part.value[c];
  }
};

// What holds a bond in a minimization: k (r - length)^2.
struct Restraint {
  double energy, force;  // as in Tensions

  GALE_INLINE Restraint(double k, double length, const Vec3d &bond) {
    const double r = std::sqrt(dot(bond, bond));
    const double stretch = r - length;
    energy = k * stretch * stretch;
    force = r > 0 ? -2 * k * stretch / r : 0;
  }
};

// An action on each cluster. It takes no notice of the selection.
struct ClusterAction : Action {
  // The places among its sums. Each of the two troubles is told once, as a 1.
  enum Result : std::uint8_t { virial = 0, energy = 6, singular, out_of_reach, results };

  const Cluster *clusters;
  int cluster_count;
  const int *free_atoms;  // the host's indices of all that are in no cluster
  int free_count;
  Periods periods;
};

// Adds the forces that give the bonds their lengths after the next drift.
struct Shake : ClusterAction {
  static constexpr const char *label = "gale::shake";
  static constexpr Columns writes = column::f;

  double drift;  // an atom is about to move by `drift` v + `push` f / m
  double push;
  double tolerance;
  int iterations;
  bool mixed;          // whether the iteration may be in float
  bool tally;          // whether to sum the virial
  Tensions *tensions;  // for each atom those of its cluster, or null
  Tensor6 *virials;    // gets each member's share, in the host's order; may be null
};

// Adds the forces of a Restraint on each bond.
struct Restrain : ClusterAction {
  static constexpr const char *label = "gale::restrain";
  static constexpr Columns writes = column::f;

  double stiffness;
  Tensions *tensions;  // as Shake's
};

// Changes the velocities, so that no bond is stretching after the next kick.
struct Rattle : ClusterAction {
  static constexpr const char *label = "gale::rattle";
  static constexpr Columns writes = column::v;

  double kick;  // which adds `kick` f / m to the velocity
};

}  // namespace gale
