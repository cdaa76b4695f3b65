// pair_style gayberne/pair: Gay-Berne in which a type may show other well depths to each type.

#include "base/catalog.h"

#ifdef GALE_HAS_ASPHERE

#include <cstring>

#include "comm.h"
#include "formulas/body_axis.h"
#include "interface/action.h"
#include "pair/gay_berne.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairGayBerneByPair : public PairGayBerneGale {
 public:
  using PairGayBerneGale::PairGayBerneGale;

  PairTraits traits() const override {
    PairTraits traits = PairGayBerneGale::traits();
    traits.has_stock = false;
    return traits;
  }
  std::string torque_caveat() override { return {}; }

  void coeff(int narg, char **arg) override {
    PairGayBerneGale::coeff(narg, arg);
    depths_.resize(table_size(atom->ntypes));
    const auto three = [&](int first) {
      const auto at = [&](int k) { return utils::numeric(FLERR, arg[first + k], false, lmp); };
      const Vec3d given{at(0), at(1), at(2)};
      if (given != Vec3d{} && !(std::min({given.x, given.y, given.z}) > 0))
        error->all(FLERR, "Pair gayberne/pair takes three positive well depths, or three zeros");
      return given;
    };
    const Vec3d first = three(4);
    const Vec3d second = three(7);
    std::array<int, 4> range{};
    utils::bounds(FLERR, arg[0], 1, atom->ntypes, range[0], range[1], error);
    utils::bounds(FLERR, arg[1], 1, atom->ntypes, range[2], range[3], error);
    for (int i = range[0]; i <= range[1]; ++i) {
      for (int j = std::max(i, range[2]); j <= range[3]; ++j) {
        if (i != j || first != Vec3d{}) given(i, j) = first;
        if (i != j || second != Vec3d{}) given(j, i) = second;
      }
    }
  }

  // The stock class decides from `setwell` which types are spheres.
  void init_style() override {
    depths_.resize(table_size(atom->ntypes));
    symmetries_.assign(atom->ntypes + 1, all_axes);
    for (int i = 1; i <= atom->ntypes; ++i) {
      setwell[i] = 0;
      for (int j = 1; j <= atom->ntypes; ++j) {
        const Vec3d depths = shown(i, j);
        if (!(depths != Vec3d{})) continue;
        symmetries_[i] &= symmetric_axes(std::array{depths.x, depths.y, depths.z}.data());
        setwell[i] = symmetries_[i] == all_axes ? 2 : 1;
        put(well[i], wells_of(depths));
      }
    }
    PairGayBerneGale::init_style();
  }

  double init_one(int i, int j) override {
    if (!(shown(i, j) != Vec3d{}) || !(shown(j, i) != Vec3d{}))
      error->all(FLERR, "Pair gayberne/pair has no well depths for types {} and {}", i, j);
    return PairGayBerneGale::init_one(i, j);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    auto spec = std::get<GayBerneSpec>(PairGayBerneGale::coefficients(pairs));
    spec.wells = pairs.table([this](int i, int j) { return wells_of(shown(i, j)); });
    return spec;
  }

  void *extract(const char *name, int &rank) override {
    rank = 1;
    return std::strcmp(name, "well_symmetries") == 0 && !symmetries_.empty() ? symmetries_.data()
                                                                             : nullptr;
  }

  // Format 1 is stock's record, the number of the format, and the depths by pair_index().
  void write_restart(FILE *file) override {
    PairGayBerneGale::write_restart(file);
    depths_.resize(table_size(atom->ntypes));
    std::fwrite(&restart_format, sizeof restart_format, 1, file);
    std::fwrite(depths_.data(), sizeof(Vec3d), depths_.size(), file);
  }

  void read_restart(FILE *file) override {
    PairGayBerneGale::read_restart(file);
    const auto read = [&](void *to, std::size_t bytes) {
      if (comm->me == 0) utils::sfread(FLERR, to, 1, bytes, file, nullptr, error);
      MPI_Bcast(to, static_cast<int>(bytes), MPI_BYTE, 0, world);
    };
    int format = 0;
    read(&format, sizeof format);
    if (format != restart_format)
      error->all(FLERR,
                 "Pair gayberne/pair has format {} in this restart file, which needs a newer GALE",
                 format);
    depths_.resize(table_size(atom->ntypes));
    read(depths_.data(), depths_.size() * sizeof(Vec3d));
  }

  void write_data(FILE *file) override {
    for (int i = 1; i <= atom->ntypes; ++i)
      std::fputs(fmt::format("{} {}\n", i, words_of(i, i)).c_str(), file);
  }
  void write_data_all(FILE *file) override {
    for (int i = 1; i <= atom->ntypes; ++i) {
      for (int j = i; j <= atom->ntypes; ++j)
        std::fputs(fmt::format("{} {} {}\n", i, j, words_of(i, j)).c_str(), file);
    }
  }

 private:
  static constexpr int restart_format = 1;

  Vec3d &given(int type, int other) { return depths_[pair_index(atom->ntypes, type, other)]; }
  Vec3d shown(int type, int other) {
    return given(type, given(type, other) != Vec3d{} ? other : type);
  }
  Vec3d wells_of(const Vec3d &depths) const {
    return {std::pow(depths.x, -1 / mu), std::pow(depths.y, -1 / mu), std::pow(depths.z, -1 / mu)};
  }

  std::string words_of(int i, int j) {
    const Vec3d a = shown(i, j);
    const Vec3d b = shown(j, i);
    return fmt::format("{} {} {} {} {} {} {} {} {}", epsilon[i][j], sigma[i][j], a.x, a.y, a.z, b.x,
                       b.y, b.z, cut[i][j]);
  }

  std::vector<Vec3d> depths_;    // that the first type shows to the second; zeros for its own
  std::vector<int> symmetries_;  // of all of a type's wells
};

const Offer offer_gay_berne_by_pair([](Catalog &catalog) {
  catalog.add<Pair, PairGayBerneByPair>("pair", "gayberne/pair");
  catalog.add<Pair, PairGayBerneByPair>("pair", "gayberne/pair/gale");
});

}  // namespace
}  // namespace gale

#endif
