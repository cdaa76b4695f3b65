// A fix's per-atom virial of the present step. It stays on the side that has found it, until the
// other asks for it.
#pragma once

#include <algorithm>
#include <utility>

#include "atom.h"
#include "fix/twin.h"
#include "formulas/actions/forces.h"
#include "memory.h"
#include "resident/arrays.h"

namespace gale {

class AtomVirials {
 public:
  explicit AtomVirials(LAMMPS_NS::Fix &fix) : fix_(fix) {}

  // These two are for a kernel to add to, and null on a step that does not tally them. The first
  // starts from zero.
  Tensor6 *begin(ResidentSystem &system) {
    device_is_ahead_ = is_tallied();
    if (!device_is_ahead_) return nullptr;
    system.apply(this, all_atoms, ClearVirials{{}, rows_.on(system)});
    return rows_.on(system);
  }
  Tensor6 *resume(ResidentSystem &system) {
    if (!is_tallied()) return nullptr;
    Tensor6 *rows = on_device(system);
    device_is_ahead_ = true;
    return rows;
  }

  Tensor6 *on_device(ResidentSystem &system) {
    if (device_is_ahead_) return rows_.on(system);
    system.engine_atoms();  // which takes in the host's changes, and may move its arrays
    return rows_.upload(system, on_host());
  }
  void bring(ResidentSystem &system) {
    if (std::exchange(device_is_ahead_, false)) rows_.download(system, on_host());
  }
  void leave_to_host() { device_is_ahead_ = false; }

 private:
  bool is_tallied() const { return fix_.evflag != 0 && fix_.vflag_atom != 0; }

  Tensor6 *on_host() {
    if (fix_.maxvatom < fix_.atom->nmax) {
      fix_.memory->grow(fix_.vatom, fix_.atom->nmax, 6, "fix:vatom");
      std::fill(fix_.vatom[0] + 6 * static_cast<std::size_t>(fix_.maxvatom),
                fix_.vatom[0] + 6 * static_cast<std::size_t>(fix_.atom->nmax), 0.0);
      fix_.maxvatom = fix_.atom->nmax;
    }
    return fix_.vatom != nullptr ? reinterpret_cast<Tensor6 *>(fix_.vatom[0]) : nullptr;
  }

  LAMMPS_NS::Fix &fix_;
  AtomArray<Tensor6> rows_{"per-atom virials of a fix"};
  bool device_is_ahead_ = false;
};

// A twin whose kernels tally the virial of each atom.
template <class Stock>
class TallyingTwin : public FixTwin<Stock> {
 public:
  using FixTwin<Stock>::FixTwin;

  bool tallies_on_device() const override { return true; }
  const Tensor6 *atom_virials(ResidentSystem &system) override {
    return virials_.on_device(system);
  }
  void bring_tallies(ResidentSystem &system) override { virials_.bring(system); }

 protected:
  AtomVirials virials_{*this};
};

}  // namespace gale
