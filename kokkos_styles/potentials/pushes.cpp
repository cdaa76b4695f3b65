#include "potentials/pushes.h"

namespace gale {
namespace {

// It leaves the sums at zero, for the next evaluation.
template <int words>
struct CollectPushes {
  using Partial = Sums<double, 0>;

  Span<double> forces, tallies;
  Span<Vec3d> force;
  Span<double> energy;
  Span<Tensor6> virial;
  bool accumulate;
  double clash_sq;
  Span<int> clash, overflow;
  Verdict verdict;
  Epilogue epilogue;

  GALE_INLINE bool is_needless(bool first_thread) const { return verdict.is_rebuild(first_thread); }
  GALE_INLINE Partial gather(int /*atom*/, int /*lane*/) const { return {}; }

  template <int count>
  static GALE_INLINE Sums<double, count> take(Span<double> sums, int atom) {
    double *own = sums.range(std::int64_t{atom} * count * words, count * words);
    Sums<double, count> taken;
    GALE_UNROLL
    for (int k = 0; k < count * words; ++k) taken[k / words] += own[k];
    GALE_UNROLL
    for (int k = 0; k < count * words; ++k) own[k] = 0;
    return taken;
  }

  GALE_INLINE void finish(int atom, Partial & /*whole*/, Sums<double, 1> &share) const {
    epilogue.prepare(atom);
    const Vec3d own = take<3>(forces, atom).vector(0);
    if (words == 1 && !(dot(own, own) < clash_sq))
      raise_flag((std::isfinite(own.x + own.y + own.z) ? clash : overflow)[0]);
    const Vec3d f = accumulate ? force[atom] + own : own;
    force[atom] = f;
    share[0] = epilogue(atom, f);
    if (!energy) return;
    const auto tallied = take<pushed_tallies>(tallies, atom);
    energy[atom] = tallied[0] + (accumulate ? energy[atom] : 0);
    GALE_UNROLL
    for (int k = 0; k < 6; ++k)
      virial[atom].value[k] = tallied[1 + k] + (accumulate ? virial[atom].value[k] : 0);
  }
};

void hand_to_owners(Workspace &work, Buffer<double> &sums, int width) {
  work.guests.send_back(sums, width);
  if (!work.collect) return;
  const std::size_t own = std::size_t{1} * work.atoms.owned * width;
  const std::size_t all = std::size_t{1} * work.atoms.total * width;
  work.exchanged.resize(all);
  runtime::copy(work.exchanged.data(), sums.data(), all * sizeof(double));
  runtime::wait();
  work.collect(work.exchanged.data(), width);
  runtime::upload(sums.data(), work.exchanged.data(), own * sizeof(double));
  runtime::zero(sums.data() + own, (all - own) * sizeof(double));
}

template <int words>
void launch_collection(Workspace &work) {
  const Particles &atoms = work.atoms;
  const CollectPushes<words> kernel{work.pushed_forces.span(),
                                    work.pushed_tallies.span(),
                                    atoms.f.span(),
                                    atoms.energy.span(),
                                    atoms.virial.span(),
                                    work.force_passes > work.overwriting_pass,
                                    std::pow(work.request.clash_force, 2),
                                    work.clash.span(),
                                    work.overflow.span(),
                                    work.verdict,
                                    std::exchange(work.epilogue, {})};
  // The kinetic energy is summed in the order of the list's lanes, whoever does it.
  const int lane_bits = kernel.epilogue.kinetic.of_warps ? work.neighbors.layout.lane_bits : 0;
  launch_teams("gale::collect_pushes", atoms.owned, lane_bits, kernel, kernel.epilogue.kinetic);
}

}  // namespace

void make_room_for_pushes(Workspace &work, int words) {
  const std::size_t rows = work.ghost_owners.size() > 0 ? work.atoms.owned : work.atoms.total;
  work.pushed_forces.extend(rows * 3 * words);
  if (work.request.per_atom) work.pushed_tallies.extend(rows * pushed_tallies * words);
}

void collect_pushes(Workspace &work, int words) {
  hand_to_owners(work, work.pushed_forces, 3 * words);
  if (work.request.per_atom) hand_to_owners(work, work.pushed_tallies, pushed_tallies * words);
  words == 1 ? launch_collection<1>(work) : launch_collection<2>(work);
  work.suits_epilogue = true;
  ++work.force_passes;
}

}  // namespace gale
