// Collects what the fixes do to the atoms, and does it in one pass over memory.
//
// The second half of one step, the first half of the next, the test for a rebuild and the update of
// the sites usually become a single kernel. Where the fixes have told their sequel, the pair sweep
// does some or all of that instead.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "dynamics/rebuild_tests.h"
#include "dynamics/regulators.h"
#include "interface/dynamics.h"

namespace gale {

class OperationQueue {
 public:
  explicit OperationQueue(Workspace &work) : work_(work), atoms_(work.atoms), table_(work.sites) {}

  void push(const Operation &operation);
  void regulate(const Regulation &regulation);
  void set_regulator(const void *owner, const RegulatorState &state) {
    regulators_.set(owner, state);
  }
  Regulator regulator(const void *owner);
  // As AtomView has them. The regulations that find them start with this.
  const double *factors();
  // For a kernel that does the last operation itself, after a flush of the others. It must be one
  // that moves no atom.
  const Operation *last() const { return queued_.empty() ? nullptr : &queued_.back(); }
  void drop_last() { queued_.pop_back(); }
  // For when the atoms have been replaced or reordered.
  void clear();

  void distrust_sites() { sites_ = Sites::unfit; }
  // For when the sites have been refreshed since.
  void trust_sites(const Box &box) {
    sites_ = Sites::fresh;
    placed_in_ = box.edges;
  }
  // For when something other than the queue, which must be empty, has written to the atoms.
  void note_changes(Columns changed);

  // `forces_spent` says that the forces are about to be computed anew, and need not be saved.
  void flush(bool forces_spent);
  std::array<double, 6> kinetic(const KineticSum &sum);
  // As those of Forces.
  void keep_kinetic(const std::vector<KineticSum> &sums);
  std::array<double, 6> kept_kinetic(int which) const { return tensor_of(kept_sums_.at(which)); }
  void test_displacements(const Box &box, double distance);
  RebuildTests &tests() { return tests_; }
  // Whether the host's box is out of date, and whether place_sites() can then do without it.
  bool box_is_unheard() const { return regulators_.with_new_box() != nullptr; }
  bool places_sites_blindly() const {
    return sites_ != Sites::unfit && (!queued_.empty() || !placed_in_);
  }
  // Flushes, and leaves the sites ready for the forces.
  void place_sites(const Box &box);

  // Around the forces. The epilogue is empty unless the sequel begins with what it can do.
  Epilogue epilogue_for(const Sequel &sequel, const Box &box);
  // Behind such a sweep. If the sequel goes on into the next step, this launches the rest of it,
  // which sits out with the sweep. Returns whether the atoms will then be those of the next step.
  bool go_on(const Sequel &sequel, const Epilogue &done, const Box &box);
  // Once the forces stand.
  void follow(const Sequel &sequel, const Epilogue &done, bool gone_on);

 private:
  using KineticSums = Reduction<7>;  // the trace, and then the tensor

  struct Extra {
    bool forces_spent = false;
    const KineticSum *sum = nullptr;
    int lane_bits = 0;                 // of that sum
    std::optional<double> distance{};  // for the displacement test
    const Box *box = nullptr;          // given if the forces come next
    bool ahead = false;                // of the verdict on this step
    KineticSums *into = nullptr;       // in place of `sums_`
  };
  static std::array<double, 6> tensor_of(const KineticSums &sums);
  bool holds_descent() const;
  Span<Vec3d> room_to_leap(const Buffer<Vec3d> &column, Buffer<Vec3d> &second) const;
  void run(const Extra &extra);
  void measure(const Regulation &regulation, bool summed);
  void push_all(const Sequel &sequel, bool summed);

  // The kinetic energy as it will be after the queued operations. Either the host has it, or the
  // regulator of `owner`, or both.
  struct Kinetic {
    KineticSum of;
    std::optional<std::array<double, 6>> sums;
    const void *owner = nullptr;
    double energy_unit = 0;  // of the regulator's; 0 if it has the trace alone
  };
  void follow_kinetic(const Operation &operation);

  enum class Sites : std::uint8_t { unfit, behind, fresh };  // `behind` in the positions alone

  Workspace &work_;
  Particles &atoms_;
  SiteTable &table_;
  Sites sites_ = Sites::unfit;
  std::optional<Triangular> placed_in_ =
      Triangular{};  // the box of the ghosts' sites, if the host knows it
  std::vector<Operation> queued_;
  Buffer<Vec3d> second_x_{"positions"}, second_v_{"velocities"};
  KineticSums sums_;
  std::deque<KineticSums> kept_sums_;
  std::optional<Kinetic> kinetic_;
  DeviceRegulators regulators_{work_};

  RebuildTests tests_{work_};
};

}  // namespace gale
