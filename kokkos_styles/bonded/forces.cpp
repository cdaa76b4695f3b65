#include "bonded/forces.h"

#include <numeric>

namespace gale {
namespace {

using bonded::Evaluated;
using bonded::Repertoire;
using Membership = BondedForces::Membership;

// With more torsions than this, evaluating each only once is worth a second launch.
constexpr int many_torsions = on_gpu ? 16384 : 256;

GALE_INLINE int atoms_in(int kind) { return kind == bonds ? 2 : kind == angles ? 3 : 4; }

// As in LAMMPS, a term takes the nearest images at a rebuild, and keeps them until the next.
struct ChooseImages {
  Span<const Vec3d> x;
  Span<const int> place;
  Span<const BondedTerm> terms;
  Span<Vec3<int>> shifts;
  Triangular edges, to_fraction;
  Vec3<bool> periodic;
  double sure_sq;  // no other image can be nearer than one within this distance

  GALE_INLINE void operator()(int index) const {
    const BondedTerm term = terms[index];
    const auto at = [&](int atom) { return x[place ? place[atom] : atom]; };
    const Vec3d anchor = at(term.atoms[1]);
    const auto shift_of = [&](int atom) {
      return atom == term.atoms[1] ? 0 : nearest(at(atom) - anchor);
    };
    shifts[index] = {shift_of(term.atoms[0]), shift_of(term.atoms[2]), shift_of(term.atoms[3])};
  }

  GALE_INLINE int nearest(const Vec3d &d) const {
    const Vec3d s = to_fraction * d;
    const auto turns = [&](int axis, int more) {
      const double most = max_images;
      return periodic[axis] ? static_cast<int>(clamp(-std::rint(s[axis]), -most, most)) + more : 0;
    };
    int best = 0;
    double least = HUGE_VAL;
    for (int k = 0; k < 27 && !(least < sure_sq); ++k) {
      const auto step = [](int digit) { return (digit + 1) % 3 - 1; };
      const Vec3<int> n{turns(0, step(k % 3)), turns(1, step(k / 3 % 3)), turns(2, step(k / 9))};
      const Vec3d image = d + edges * n.as<double>();
      if (!(dot(image, image) < least)) continue;
      least = dot(image, image);
      best = SiteSource::pack(n.x, n.y, n.z);
    }
    return best;
  }
};

// Has a plane for each role and axis, so that a warp of terms writes contiguous blocks.
template <class Real>
struct TermForces {
  Span<Real> planes;
  std::int64_t terms;

  GALE_INLINE void store(int term, const Evaluated<Real> &e) const {
    GALE_UNROLL
    for (int role = 0; role < 4; ++role) {
      if (role >= e.atoms) continue;
      const Vec3<Real> f = e.force_on(role);
      const std::int64_t first = 3 * terms * role + term;
      planes[first] = f.x;
      planes[first + terms] = f.y;
      planes[first + 2 * terms] = f.z;
    }
  }

  GALE_INLINE Vec3<Real> operator()(Membership member) const {
    const std::int64_t first = 3 * terms * member.role() + member.term();
    return {planes[first], planes[first + terms], planes[first + 2 * terms]};
  }
};

template <class Geometry>
struct EvaluateOnce {
  Geometry geometry;
  TermForces<typename Geometry::Number> forces;

  GALE_INLINE void operator()(int term) const { forces.store(term, geometry.evaluate(term)); }
};

// Goes by the caller's order, in which neighbors share their terms.
template <class Real>
struct GatherOnAtom {
  using Partial = Sums<Real, 3>;
  static constexpr int lane_bits = 2;

  TermForces<Real> forces;
  Span<const int> start, place;
  Span<const Membership> memberships;
  Span<Vec3d> force;

  GALE_INLINE Partial gather(int row, int lane) const {
    Partial sum;
    for (int k = start[row] + lane; k < start[row + 1]; k += 1 << lane_bits) {
      sum.set(0, sum.vector(0) + forces(memberships[k]));
    }
    return sum;
  }

  GALE_INLINE void finish(int row, const Partial &sum, Sums<double, 0> & /*share*/) const {
    if (start[row + 1] > start[row])
      force[place ? place[row] : row] += sum.vector(0).template as<double>();
  }
};

// Behind a pair sweep, it begins while that still runs.
template <class Geometry>
struct EvaluateOnAtom {
  using Partial = Sums<typename Geometry::Number, 3>;
  static constexpr bool works_ahead = true;

  Geometry geometry;
  Span<const int> start, origin;
  Span<const Membership> memberships;
  Span<Vec3d> force;
  int lanes;
  bool behind_sweep;
  Span<const int> halt;

  GALE_INLINE bool is_needless(bool /*first_thread*/) const {
    behind_sweep ? look_ahead() : await_turn();
    return is_raised(halt);
  }

  GALE_INLINE Partial gather(int atom, int lane) const {
    const int row = origin ? origin[atom] : atom;
    Partial sum;
    for (int k = start[row] + lane; k < start[row + 1]; k += lanes) {
      const Membership member = memberships[k];
      sum.set(0, sum.vector(0) + geometry.evaluate(member.term()).force_on(member.role()));
    }
    return sum;
  }

  GALE_INLINE void finish(int atom, const Partial &sum, Sums<double, 0> & /*share*/) const {
    force[atom] += sum.vector(0).template as<double>();
  }
};

// The sums of a term are its virial and its energy. Those of an end pair follow, with two energies.
constexpr int term_sums = BondedForces::term_sums, all_sums = BondedForces::all_sums;

template <class Real, int N>
GALE_INLINE void add_tally(const Evaluated<Real> &e, Sums<Real, N> &sum) {
  const auto add = [&](int first, const Vec3<Real> &r, const Vec3<Real> &f) {
    sum.set(first, sum.vector(first) + componentwise(r, f));
    sum.set(first + 3, sum.vector(first + 3) + Vec3<Real>{r.x * f.y, r.x * f.z, r.y * f.z});
  };
  add(0, e.r1, e.f1);
  add(0, e.r3, e.f3);
  add(0, e.r4, e.f4);
  sum[6] += e.energy;
  if constexpr (N == all_sums) {
    add(term_sums, e.r1 - e.r4, e.end_force());
    sum[term_sums + 6] += e.ends.dispersion;
    sum[term_sums + 7] += e.ends.electrostatic;
  }
}

template <class Geometry>
struct Tally {
  using ShareNumber = typename Geometry::Number;

  Geometry geometry;
  TermForces<typename Geometry::Number> forces;  // may be empty
  int first, owned;

  // The engine that owns a term's second atom counts it.
  template <int N>
  GALE_INLINE void operator()(int term, Sums<ShareNumber, N> &share) const {
    const auto e = geometry.evaluate(first + term);
    if (forces.planes) forces.store(first + term, e);
    if (geometry.terms[first + term].atoms[1] < owned) add_tally(e, share);
  }
};

// As in LAMMPS, the atoms of a term share it equally, and an end pair adds to the pair style's.
template <class Geometry>
struct TallyOnAtom {
  Geometry geometry;
  Span<const int> start, origin;
  Span<const Membership> memberships;
  int kind, first, last;
  Span<BondedTally> tallies;
  Span<double> pair_energy;
  Span<Tensor6> pair_virial;

  GALE_INLINE void operator()(int atom) const {
    const int row = origin ? origin[atom] : atom;
    Sums<typename Geometry::Number, all_sums> sum;
    for (int k = start[row]; k < start[row + 1]; ++k) {
      const Membership member = memberships[k];
      if (member.term() < first || member.term() >= last) continue;
      auto e = geometry.evaluate(member.term());
      if (member.role() == 1 || member.role() == 2) e.ends = {};
      add_tally(e, sum);
    }
    for (int k = 0; k < term_sums; ++k) tallies[atom].value[k] = double{sum[k]} / atoms_in(kind);
    if (kind != dihedrals || !geometry.end_pairs) return;
    for (int k = 0; k < 6; ++k) pair_virial[atom].value[k] += sum[term_sums + k] / 2;
    pair_energy[atom] += (sum[term_sums + 6] + sum[term_sums + 7]) / 2;
  }
};

}  // namespace

template <class Real>
void BondedForces::Coefficients<Real>::set(const BondedSpec &spec) {
  upload_as(forms, spec.forms, [](const BondedForm &form) {
    return bonded::Form<Real>{form.kind,    Real(form.a), Real(form.b),
                              Real(form.c), Real(form.d), Real(form.e)};
  });
  upload_as(pieces, spec.pieces, [](const BondedPiece<double> &piece) {
    BondedPiece<Real> rounded{};
    std::copy_n(piece.energy, 4, rounded.energy);
    std::copy_n(piece.slope, 4, rounded.slope);
    return rounded;
  });
  upload_as(end_pairs, spec.end_pairs, [](const EndPair<double> &pair) {
    return EndPair<Real>{Real(pair.c12), Real(pair.c6)};
  });
}

void BondedForces::set(const TermSpec &any, const Workspace &work) {
  const auto &spec = std::get<BondedSpec>(any);
  std::apply([&](auto &...each) { (each.set(spec), ...); }, coefficients_);
  all_common_ = std::all_of(spec.forms.begin(), spec.forms.end(),
                            [](const BondedForm &form) { return form.is_common(); });
  has_ends_ = !spec.end_pairs.empty();
  atom_types_ = spec.atom_types;
  if (!spec.sections) return;

  std::vector<BondedTerm> terms;
  const int owned = work.atoms.owned;
  std::vector<int> start(owned + 1);
  sections_.resize(spec.sections->size());
  first_term_ = {};
  auto own = sections_.begin();
  for (const BondedSpec::Section &section : *spec.sections) {
    own->kind = section.kind;
    own->first = static_cast<int>(terms.size());
    own->count = static_cast<int>(section.terms.size());
    ++own;
    const int width = atoms_in(section.kind);
    for (const BondedTerm &term : section.terms) {
      terms.push_back(term);
      std::fill(terms.back().atoms + width, terms.back().atoms + 4, term.atoms[1]);
      for (int role = 0; role < width; ++role) {
        if (term.atoms[role] < owned) ++start[term.atoms[role] + 1];
      }
    }
    std::fill(first_term_.begin() + section.kind + 1, first_term_.end(),
              static_cast<int>(terms.size()));
  }
  terms_.upload(terms);
  images_chosen_ = false;
  any_terms_ = work.peers.any(!terms.empty());
  const bool once = first_term_.back() - first_term_[dihedrals] > many_torsions;
  term_forces_.resize(once ? 12 * terms.size() : 0);
  if (terms.empty()) return;
  std::partial_sum(start.begin(), start.end(), start.begin());

  std::vector<Membership> memberships(start.back());
  std::vector<int> next = start;
  for (int kind = 0; kind < bonded_classes; ++kind) {
    for (int term = first_term_[kind]; term < first_term_[kind + 1]; ++term) {
      for (int role = 0; role < atoms_in(kind); ++role) {
        const int atom = terms[term].atoms[role];
        if (atom < owned) memberships[next[atom]++] = {4U * term + role};
      }
    }
  }
  start_.upload(start);
  memberships_.upload(memberships);
}

void BondedForces::follow(Workspace &work, const Box &box) {
  images_chosen_ = true;
  shifts_.resize(terms_.size());
  if (terms_.size() == 0) return;
  double sure = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) sure = std::min(sure, box.heights()[axis] / 2);
  }
  launch("gale::choose_bonded_images", static_cast<int>(terms_.size()),
         ChooseImages{work.atoms.x.view(), work.atoms.places(), terms_.view(), shifts_.span(),
                      box.edges, box.edges.inverse(), box.periodic, sure * sure});
}

bool BondedForces::may_sit_out(const Workspace &work) const {
  return images_chosen_ && term_forces_.size() == 0 && !work.request.tally;
}

template <class Real, Repertoire repertoire>
bonded::Geometry<Real, repertoire> BondedForces::geometry_of(Workspace &work,
                                                             const Box &box) const {
  const auto &own = std::get<Coefficients<Real>>(coefficients_);
  Particles &atoms = work.atoms;
  return {atoms.x.view(),
          atoms.type.view(),
          atoms.charge.view(),
          atoms.places(),
          own.forms.view(),
          own.pieces.view(),
          terms_.view(),
          shifts_.view(),
          own.end_pairs.view(),
          atom_types_,
          first_term_[angles],
          first_term_[dihedrals],
          box.edges,
          work.bond_clamped.span(),
          work.bond_broken.span(),
          work.bond_below_table.span(),
          work.bond_above_table.span()};
}

template <class Real, Repertoire repertoire>
void BondedForces::evaluate(Workspace &work, const Box &box, bool behind_sweep) {
  using Geometry = bonded::Geometry<Real, repertoire>;
  Particles &atoms = work.atoms;
  const Geometry geometry = geometry_of<Real, repertoire>(work, box);
  const TermForces<Real> stored{
      {term_forces_.size() > 0 ? reinterpret_cast<Real *>(term_forces_.data()) : nullptr,
       term_forces_.size()},
      first_term_.back()};

  for (Section &section : sections_) {
    if (!work.request.tally || section.count == 0) continue;
    const Tally<Geometry> tally{geometry, stored, section.first, atoms.owned};
    section.has_ends = section.kind == dihedrals && has_ends_;
    if (section.has_ends) {
      auto &sums = work.with_virial(work.with_energies(section.sums_with_ends, 6, 1), 0);
      work.with_virial(work.with_energies(sums, term_sums + 6, 2), term_sums);
      reduce("gale::bonded_sums_with_ends", section.count, sums, tally);
    } else {
      auto &sums = work.with_virial(work.with_energies(section.sums, 6, 1), 0);
      reduce("gale::bonded_sums", section.count, sums, tally);
    }
  }
  if (stored.planes) {
    if (!work.request.tally)
      launch("gale::bonded_terms", first_term_.back(), EvaluateOnce<Geometry>{geometry, stored});
    launch_teams("gale::bonded_gather", atoms.owned, GatherOnAtom<Real>::lane_bits,
                 GatherOnAtom<Real>{stored, start_.view(), geometry.place, memberships_.view(),
                                    atoms.f.span()});
  } else {
    const int lane_bits =
        lane_bits_for(atoms.owned, memberships_.size() > 8UL * atoms.owned ? 5 : 2);
    const auto run = [&](auto of_terms) {
      launch_teams("gale::bonded", atoms.owned, lane_bits,
                   EvaluateOnAtom<decltype(of_terms)>{
                       of_terms, start_.view(), atoms.origin.view(), memberships_.view(),
                       atoms.f.span(), 1 << lane_bits, behind_sweep, work.verdict.failed});
    };
    const bool common_bonds = all_common_ && first_term_[angles] == first_term_.back();
    common_bonds ? run(geometry_of<Real, Repertoire::common_bonds>(work, box)) : run(geometry);
  }

  for (int kind = 0; work.request.per_atom && kind < bonded_classes; ++kind) {
    if (first_term_[kind + 1] == first_term_[kind]) continue;
    Buffer<BondedTally> &tallies = by_atom_.try_emplace(kind, "bonded tallies").first->second;
    tallies.resize(atoms.owned);
    launch("gale::bonded_tallies", atoms.owned,
           TallyOnAtom<Geometry>{geometry, start_.view(), atoms.origin.view(), memberships_.view(),
                                 kind, first_term_[kind], first_term_[kind + 1], tallies.span(),
                                 atoms.energy.span(), atoms.virial.span()});
    work.bonded_tallies[kind] = tallies.data();
  }
}

// Later, the partners would have to wait for the pair forces.
void BondedForces::note_positions(Workspace &work) {
  if (any_terms_) work.guests.renew_partners(column::x);
}

void BondedForces::add_forces(Workspace &work, const Box &box) {
  if (terms_.size() == 0) return;
  const bool behind_sweep = images_chosen_ && work.peers.alone() && work.force_passes > 0;
  if (!images_chosen_) follow(work, box);
  const auto evaluate_in = [&](auto real) {
    all_common_ ? evaluate<decltype(real), Repertoire::common>(work, box, behind_sweep)
                : evaluate<decltype(real), Repertoire::all>(work, box, behind_sweep);
  };
  const Arithmetic &arithmetic = work.request.arithmetic;
  arithmetic.mixed() && !arithmetic.exact_bonded ? evaluate_in(float{}) : evaluate_in(double{});
}

std::vector<Totals> BondedForces::totals(const Workspace &work) const {
  std::vector<Totals> totals;
  Totals ends;
  for (const Section &section : sections_) {
    std::array<double, all_sums> sums{};
    if (section.count > 0 && section.has_ends) {
      sums = section.sums_with_ends.read();
    } else if (section.count > 0) {
      std::copy_n(section.sums.read().begin(), term_sums, sums.begin());
    }
    Totals &own = totals.emplace_back();
    own.energy[0] = sums[6];
    ends.energy[van_der_waals] += sums[term_sums + 6];
    ends.energy[coulomb] += sums[term_sums + 7];
    for (int k = 0; k < 6; ++k) {
      own.virial[k] = sums[k];
      ends.virial[k] += sums[term_sums + k];
    }
  }
  totals.push_back(ends);
  return over_engines(work.peers, totals);
}

}  // namespace gale
