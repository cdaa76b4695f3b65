// Trios: up to three atoms, close along their bonds, that share one row of the neighbor list.
//
// They have nearly the same neighbors, so a search tries each site once for all three, and a sweep
// loads it once.
#pragma once

#include "core/prefix_sum.h"
#include "neighbors/particles.h"
#include "neighbors/trio_rows.h"

namespace gale {

struct Parting;

class Trios {
 public:
  // Their warps' threads are counted in an int, and a site takes fewer bits than in an atom's row.
  static constexpr int most_sites = 1 << 26;

  // Chooses the mates. That goes by IDs and bonds alone, and not by the order of the atoms.
  void choose(const Atoms &atoms, const Specials &specials);
  void give_up();  // until the next choice
  bool are_chosen() const { return mates_.size() > 0; }

  // Mates that are farther apart than `spread`, as across a face of the box, part for this list.
  // It waits for the device, and returns whether enough stay together.
  bool form(Particles &atoms, double spread);
  // The same with no wait. It sets the word `unfit` if the trios outgrow their room.
  void form_again(Particles &atoms, double spread, Span<int> unfit);

  Span<const Trio> view() const { return trios_.view(); }
  int room() const { return static_cast<int>(trios_.size()); }  // the last ones are empty

 private:
  Parting count(Particles &atoms, double spread);
  void write(const Parting &parting, Span<int> unfit);

  Buffer<Trio> mates_{"atoms' mates"};  // by the caller's indices
  Buffer<Trio> trios_{"trios"};         // in the order of their first atoms
  PrefixSum firsts_{"first atoms of trios"};
};

}  // namespace gale
