// What a GALE pair style tells its driver.
#pragma once

#include <string>
#include <vector>

#include "interface/potentials.h"
#include "resident/device_style.h"
#include "stock/type_pairs.h"

namespace gale {

struct PairTraits {
  // `device auto` takes the GPU from this many atoms on; below, launches cost more than they save.
  int atoms_for_gpu = 256;
  bool host_beats_stock = false;
  bool has_stock = true;
  bool charged = false;
  bool oriented = false;
  bool reads_ids = false;
  Columns reads = 0;            // of the neighbors: velocities or dipoles
  bool many_body = false;       // ghosts need values from their owners between passes
  bool keeps_specials = false;  // excluded pairs still interact
  bool all_pairs = false;
  // Off one rank an engine computes it in resident steps alone, and the stock code everywhere else.
  bool offloads_on_one_rank = false;
  bool tabulated = false;  // by GALE
};

class PairDriver;

class GalePair : public HasDevicePair {
 public:
  virtual PairDriver &driver() = 0;
  virtual PairTraits traits() const = 0;
  virtual PotentialSpec coefficients(const TypePairs &pairs) = 0;
  // Clears the sums and sizes the per-atom arrays, as the start of Pair::compute does.
  virtual void begin_tally(int eflag, int vflag) = 0;

  // Why the kernels cannot serve this run, if there is a reason particular to the style.
  virtual std::string uncovered() { return {}; }
  // Gets ready for a run on an engine. Returns why it cannot after all, or nothing. Collective.
  virtual std::string prepare() { return {}; }
  // What the log says of the style below its line.
  virtual std::string remark() { return {}; }
  // Why mixed precision cannot serve, where a measurement would not show it.
  virtual std::string beyond_float() const { return {}; }
  // Why the torque or the energy is known to differ from stock's, if it is.
  virtual std::string torque_caveat() { return {}; }
  virtual std::string energy_caveat() { return {}; }
  virtual PairBath bath() { return {}; }  // for an evaluation on this step
  virtual void warn_beyond_table() {}
  virtual void follow_to_host() {}  // as DevicePair's
};

}  // namespace gale
