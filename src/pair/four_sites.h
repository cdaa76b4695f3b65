// What the pair styles of four-site water share.
#pragma once

#include <utility>

#include "base/scoped.h"
#include "pair/pair_gale.h"

namespace gale {

// `Base` is a PairGale.
template <class Base>
class WithFourSites : public Base {
 public:
  using Base::Base;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = traits.reads_ids = true;
    // An engine puts no force on ghosts, and an oxygen's hydrogens may be another rank's.
    traits.offloads_on_one_rank = true;
    return traits;
  }

  // The stock code remembers the hydrogens among the ghosts, which resident steps have remade.
  void compute(int eflag, int vflag) override {
    const PairDriver &driver = this->driver();
    const bool outdated = std::exchange(evaluations_, driver.evaluations()) != driver.evaluations();
    int &ago = this->neighbor->ago;
    const Scoped<int> relisted(ago, outdated && !driver.offloads() ? 0 : ago);
    Base::compute(eflag, vflag);
  }

 protected:
  FourSiteWater water() const { return {this->typeO, this->typeH, this->alpha}; }

 private:
  std::int64_t evaluations_ = 0;  // by an engine, at the last compute()
};

}  // namespace gale
