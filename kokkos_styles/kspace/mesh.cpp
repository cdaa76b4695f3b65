// PPPM: spread the charges on a mesh, transform, apply the influence function, transform back, and
// interpolate.

#include <optional>

#include "kspace/influence.h"
#include "kspace/shared_transforms.h"
#include "kspace/spreading.h"

namespace gale {
namespace {

// What is brought back to the mesh, as up to three spectra. The virials come in this order.
enum class Wanted : std::uint8_t { field, potential, diagonal_virial, other_virial };

// Half of the modes are stored, and each stands for its mirror image too. The two differ where one
// lies on a plane of shortest waves. Their mean is what the real part of a complex transform gives.
template <class Real>
struct Respond {
  using Mode = typename Influence<Real>::Mode;
  using Tensor = Sums<Real, 6>;

  Influence<Real> influence;
  Modes<Real> modes;
  Wanted wanted;

  struct Pair {
    Mode own, mirror;
    bool mirror_is_stored;

    GALE_INLINE Tensor virial(Real width_sq) const {
      Tensor mean = virial_per_energy(own.k, width_sq);
      const Tensor other = virial_per_energy(mirror.k, width_sq);
      GALE_UNROLL
      for (int c = 0; c < 6; ++c) {
        mean.value[c] = (own.gain * mean.value[c] + mirror.gain * other.value[c]) / 2;
      }
      return mean;
    }
  };

  GALE_INLINE Pair pair_of(int mode) const {
    const Vec3<int> n = influence.mesh.points;
    const Vec3<int> at = modes.index(mode);
    const Mode own = influence(at);
    const bool shortest = 2 * at.x == n.x || 2 * at.y == n.y || 2 * at.z == n.z;
    return {own,
            shortest ? influence({(n.x - at.x) % n.x, (n.y - at.y) % n.y, (n.z - at.z) % n.z})
                     : Mode{-own.k, own.gain},
            at.x == 0 || 2 * at.x == n.x};
  }

  GALE_INLINE void write(int mode, const Pair &pair) const {
    Complex<Real> value = modes.charge[mode];
    Vec3<Real> factor{(pair.own.gain + pair.mirror.gain) / 2, 0, 0};
    if (wanted == Wanted::field) {
      factor = (pair.own.k * pair.own.gain - pair.mirror.k * pair.mirror.gain) * Real(0.5);
      value = {value.im, -value.re};
    } else if (wanted != Wanted::potential) {
      const Tensor v = pair.virial(influence.width_sq);
      factor = wanted == Wanted::diagonal_virial ? Vec3<Real>{v.value[0], v.value[1], v.value[2]}
                                                 : Vec3<Real>{v.value[3], v.value[4], v.value[5]};
    }
    GALE_UNROLL
    for (int c = 0; c < 3; ++c) {
      modes.in_spectrum(c, mode) = {value.re * factor[c], value.im * factor[c]};
    }
  }

  GALE_INLINE void operator()(int mode) const { write(mode, pair_of(mode)); }

  GALE_INLINE void operator()(int mode, Sums<double, energy_slot + 1> &share) const {
    const Pair pair = pair_of(mode);
    write(mode, pair);
    const Real re = modes.charge[mode].re;
    const Real im = modes.charge[mode].im;
    const Real power = mad(re, re, im * im) * (pair.mirror_is_stored ? Real(0.5) : 1);
    const Tensor virial = pair.virial(influence.width_sq);
    GALE_UNROLL
    for (int c = 0; c < 6; ++c) share[c] = power * virial.value[c];
    share[energy_slot] = power * (pair.own.gain + pair.mirror.gain) / 2;
  }
};

constexpr int stencil_lane_bits = 3;
static_assert(MeshSpec::max_order <= 1 << stencil_lane_bits);

template <class Real>
struct Interpolate {
  using Partial = Sums<Real, 3>;
  Charges charges;
  MeshSpec mesh;
  Span<const Foothold<Real>> footholds;
  Span<const Triple<Real>> triples;
  Wanted wanted;
  Span<Vec3<Real>> fields;  // if the forces are not yet to be touched

  GALE_INLINE Partial gather(int i, int column) const {
    if (column >= mesh.order) return {};
    Partial partial;
    with_order(mesh.order, [&](int order) {
      const Stencil<Real> stencil(mesh.points, order, footholds[i]);
      Vec3<Real> sum{};
      stencil.for_each_point(column, [&](int point, int j, int k) {
        const Triple<Real> here = triples[point];
        sum = mad(here.values, stencil.z.weight[k] * stencil.y.weight[j], sum);
      });
      partial.set(0, sum * Spline<Real>::pick(stencil.x.weight, column));
    });
    return partial;
  }

  GALE_INLINE void finish(int i, Partial &sum, Sums<double, 0> & /*share*/) const {
    if (fields) {
      fields[i] = sum.vector(0);
      return;
    }
    const Vec3d own = sum.vector(0).template as<double>() * charges.q[i];
    if (wanted == Wanted::field) return charges.add_force(i, own);
    double *tally = charges.tallies[i].value;
    if (wanted == Wanted::potential) {
      tally[energy_slot] = own.x / 2;
    } else {
      for (int c = 0; c < 3; ++c) tally[(wanted == Wanted::other_virial ? 3 : 0) + c] = own[c] / 2;
    }
  }
};

template <class Real>
struct PushCharges {
  Charges charges;
  Span<const Vec3<Real>> fields;

  GALE_INLINE void operator()(int i) const {
    charges.add_force(i, fields[i].template as<double>() * charges.q[i]);
  }
};

// The field as the slope of the interpolated potential, in an upright box.
template <class Real>
struct Differentiate {
  using Partial = Sums<Real, 3>;
  Charges charges;
  MeshSpec mesh;
  Span<const Foothold<Real>> footholds;
  StridedMesh<Real> potential;
  SelfForce self;

  GALE_INLINE Partial gather(int i, int column) const {
    if (column >= mesh.order) return {};
    const Stencil<Real> s(mesh.points, mesh.order, footholds[i]);
    Vec3<Real> sum{};
    s.for_each_point(column, [&](int point, int j, int k) {
      const Vec3<Real> weights{s.y.weight[j] * s.z.weight[k], s.y.slope[j] * s.z.weight[k],
                               s.y.weight[j] * s.z.slope[k]};
      sum = mad(weights, potential[point], sum);
    });
    const Real weight = Spline<Real>::pick(s.x.weight, column);
    Partial partial;
    partial.set(0, componentwise(sum, {Spline<Real>::pick(s.x.slope, column), weight, weight}));
    return partial;
  }

  GALE_INLINE void finish(int i, Partial &slope, Sums<double, 0> & /*share*/) const {
    const Triangular &m = charges.cell.to_fraction;
    const Vec3d per_length = componentwise(mesh.points.as<double>(), {m.xx, m.yy, m.zz});
    // LAMMPS counts this phase from the origin, and not from the corner of the box.
    const Vec3d phase = componentwise(charges.x[i], per_length) * (2 * M_PI);
    const auto sines = [](const Vec3d &a) {
      return Vec3d{std::sin(a.x), std::sin(a.y), std::sin(a.z)};
    };
    const Vec3d own =
        componentwise(self.first, sines(phase)) + componentwise(self.second, sines(phase * 2));
    const double q = charges.q[i];
    const Vec3d uphill = mad(own, q, slope.vector(0).template as<double>());
    charges.add_force(i, componentwise(uphill, per_length) * -q);
  }
};

template <class Real>
class MeshSolver : public Solver {
 public:
  void prepare(const KSpaceSpec &spec, Link &peers) override {
    const auto &mesh = std::get<MeshSpec>(spec.method);
    const bool is_new = !transforms_ || mesh.points != mesh_.points || mesh.order != mesh_.order ||
                        mesh.analytic != mesh_.analytic;
    mesh_ = mesh;
    if (!is_new) return;
    transforms_.reset();
    if (peers.alone()) {
      transforms_ = std::make_unique<WholeTransforms<Real>>(mesh);
    } else {
      transforms_ = std::make_unique<SharedTransforms<Real>>(mesh, peers);
    }
    quanta_.zeroed(std::size_t{1} * mesh.points.x * mesh.points.y * mesh.points.z);
    axes_.upload(axis_modes(mesh));
    self_force_for_.reset();
    runtime::wait();  // solve() may follow a mark that came before all this
  }

  bool shares_modes() const override { return true; }

  void solve(const KSpaceSpec &spec, const Charges &charges, KSpaceSums *sums) override {
    const MeshSpec &mesh = mesh_;
    const Influence<Real> influence(mesh, axes_.view(), charges);
    if (mesh.analytic) renew_self_force({mesh, axes_.view(), charges});
    // A long pair kernel leaves time for the interpolation too.
    constexpr int fewest_beside = on_gpu ? 20000 : 300;
    const bool ahead = charges.marked && !mesh.analytic && charges.count >= fewest_beside;
    footholds_.resize(charges.count);
    fields_.resize(ahead ? charges.count : 0);
    Span<const Triple<Real>> field;
    StridedMesh<Real> potential{};
    // These kernels are too small to fill a GPU, so they run beside that of the pair forces.
    const auto find_field = [&] {
      spread(charges, spec);
      respond(influence, mesh.analytic ? Wanted::potential : Wanted::field, sums);
      if (mesh.analytic) {
        potential = transforms_->back_to_first_mesh();
      } else {
        field = transforms_->back_to_triples();
      }
      if (ahead) interpolate(charges, Wanted::field, field, fields_.span());
    };
    charges.marked ? runtime::beside(std::ref(find_field)) : find_field();
    if (mesh.analytic) {
      launch_teams("gale::pppm_differentiate", charges.count, stencil_lane_bits,
                   Differentiate<Real>{charges, mesh, footholds_.view(), potential, self_force_});
    } else if (ahead) {
      launch("gale::pppm_push", charges.count, PushCharges<Real>{charges, fields_.view()});
    } else {
      interpolate(charges, Wanted::field, field);
    }
    if (!charges.tallies_wanted) return;
    for (const Wanted wanted : {Wanted::potential, Wanted::diagonal_virial, Wanted::other_virial}) {
      respond(influence, wanted, nullptr);
      interpolate(charges, wanted, transforms_->back_to_triples());
    }
  }

 private:
  // A power of two. In double it is so small that all the charges at one point just fit. The factor
  // keeps round charges off the edge between two choices, where the order of their sum would count.
  static double quantum_for(const KSpaceSpec &spec) {
    const double all = 1.1 * spec.absolute_charges;
    if constexpr (std::is_same_v<Real, float>) {
      const double mean = all / static_cast<double>(spec.atoms);
      return std::exp2(std::floor(std::log2(mean)) - TiledSpread::resolved_bits);
    }
    return std::exp2(std::ceil(std::log2(all)) - 62);
  }

  void spread(const Charges &charges, const KSpaceSpec &spec) {
    const double quantum = quantum_for(spec);
    DirectSpread<Real> direct{charges,           mesh_,
                              quanta_.span(),    1 / quantum,
                              footholds_.span(), transforms_->prepare(mesh_, charges)};
    // Few tiles take as long as many.
    constexpr int fewest_for_tiles = on_gpu ? 40000 : 300;
    if (std::is_same_v<Real, float> && charges.count >= fewest_for_tiles) {
      if constexpr (std::is_same_v<Real, float>) {
        launch_blocks("gale::pppm_spread", (charges.count - 1) / TiledSpread::threads + 1,
                      TiledSpread{direct});
      }
    } else {
      constexpr int most = 1 << 27;  // atoms to a launch, whose threads are counted in an int
      for (; direct.first_atom < charges.count; direct.first_atom += most) {
        launch("gale::pppm_spread", smaller(most, charges.count - direct.first_atom) * mesh_.order,
               direct);
      }
    }
    transforms_->forward(quanta_.span(), static_cast<Real>(quantum));
  }

  void respond(const Influence<Real> &influence, Wanted wanted, KSpaceSums *sums) {
    const Respond<Real> kernel{influence, transforms_->modes(), wanted};
    if (sums != nullptr) {
      reduce("gale::pppm_solve", kernel.modes.count, *sums, kernel);
    } else {
      launch("gale::pppm_solve", kernel.modes.count, kernel);
    }
  }

  void interpolate(const Charges &charges, Wanted wanted, Span<const Triple<Real>> triples,
                   Span<Vec3<Real>> fields = {}) {
    launch_teams("gale::pppm_interpolate", charges.count, stencil_lane_bits,
                 Interpolate<Real>{charges, mesh_, footholds_.view(), triples, wanted, fields});
  }

  void renew_self_force(const Influence<double> &influence) {
    const WaveBasis<double> &m = influence.wave;
    const std::array<double, 5> now{m.xx, m.yy, m.zz, influence.width_sq, influence.strength};
    if (std::exchange(self_force_for_, now) == now) return;
    self_force_ = find_self_force(influence, self_sums_);
  }

  MeshSpec mesh_{};
  Buffer<Count> quanta_{"mesh of charge"};
  Buffer<Foothold<Real>> footholds_{"charges on the mesh"};
  Buffer<Vec3<Real>> fields_{"fields at the charges"};
  Buffer<AxisMode> axes_{"splines' transforms"};
  std::unique_ptr<Transforms<Real>> transforms_;

  SelfForce self_force_;
  std::optional<std::array<double, 5>> self_force_for_;
  Reduction<6> self_sums_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const MeshSpec & /*kind*/, Precision precision) {
  if (precision == Precision::mixed) return std::make_unique<MeshSolver<float>>();
  return std::make_unique<MeshSolver<double>>();
}

}  // namespace gale
