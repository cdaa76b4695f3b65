// How far a list reaches for each pair of types, in the quanta of the fixed-point sites.
#pragma once

#include <vector>

#include "core/buffer.h"
#include "interface/system.h"

namespace gale {

// Whatever rounds to the cutoff is listed; the force kernels make the exact test.
inline float reach_sq_in_quanta(double cutoff, double quantum) {
  const double reach = cutoff * (1 + 1e-6) / quantum + 2;
  return static_cast<float>(reach * reach);
}

// Where the outer shell begins.
inline float inner_sq_in_quanta(const ListRules &rules, double quantum) {
  const double inner = (rules.longest_cutoff() - rules.outer_shell) / quantum;
  return static_cast<float>(inner * inner);
}

struct ReachByTypes {
  Span<const float> reach_sq;  // by pair_index(); negative where a pair of types is not listed
  Span<const char> has_type;
  int types;

  GALE_INLINE int row(int type) const { return pair_index(types, type, 0); }
};

class TypeReaches {
 public:
  // Uploads only what has changed, since this comes at every rebuild.
  ReachByTypes of(const ListRules &rules, double quantum) {
    if (quantum != quantum_ || rules.cutoff != cutoff_ || rules.has_type != listed_) {
      std::vector<float> reach_sq;
      reach_sq.reserve(rules.cutoff.size());
      for (const double cutoff : rules.cutoff) {
        reach_sq.push_back(cutoff > 0 ? reach_sq_in_quanta(cutoff, quantum) : -1);
      }
      reach_sq_.upload(reach_sq);
      has_type_.upload(rules.has_type);
      quantum_ = quantum;
      cutoff_ = rules.cutoff;
      listed_ = rules.has_type;
    }
    return {reach_sq_.view(), has_type_.view(), rules.types};
  }

 private:
  double quantum_ = 0;
  std::vector<double> cutoff_;
  std::vector<char> listed_;
  Buffer<float> reach_sq_{"list cutoffs"};
  Buffer<char> has_type_{"listed types"};
};

}  // namespace gale
