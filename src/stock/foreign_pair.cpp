#include "stock/foreign_pair.h"

#include <dlfcn.h>

#include <cstring>

#include "error.h"
#include "force.h"
#include "neigh_request.h"
#include "neighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// All the data of class Pair, from its first member to its last, is numbers and pointers.
void copy_pair_data(const Pair &from, Pair &to) {
  const auto *first = reinterpret_cast<const char *>(&from.eng_vdwl);
  const auto *end = reinterpret_cast<const char *>(&from.copymode + 1);
  const auto offset = first - reinterpret_cast<const char *>(&from);
  std::memcpy(reinterpret_cast<char *>(&to) + offset, first, end - first);
}

// LAMMPS closes a plugin once it has deleted the styles that it knows to be the plugin's.
void keep_module_of(Force::PairCreator factory) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void *>(factory), &info) != 0) {
    dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace

ForeignPair::Loan::Loan(ForeignPair &owner) : owner_(owner) {
  if (owner.loans_++ == 0) copy_pair_data(owner, *owner.style_);
}

ForeignPair::Loan::~Loan() {
  if (--owner_.loans_ == 0) copy_pair_data(*owner_.style_, owner_);
}

void ForeignPair::adopt(const std::string &name) {
  const auto found = force->pair_map->find(name);
  if (found == force->pair_map->end()) {
    error->all(FLERR, "'gale tabulate' names the pair style {}, which is not loaded", name);
  }
  keep_module_of(found->second);
  style_ = found->second(lmp);
  style_->no_virial_fdotr_compute = 1;
  copy_pair_data(*style_, *this);
}

ForeignPair::~ForeignPair() {
  if (style_ == nullptr) return;
  copy_pair_data(*this, *style_);
  delete style_;
  copymode = 1;  // the arrays are gone
}

// A hybrid and the lists look for the style that LAMMPS knows.
void ForeignPair::init_style() {
  const int before = neighbor->nrequest;
  lend()->init_style();
  for (int k = before; k < neighbor->nrequest; ++k) {
    if (neighbor->requests[k]->requestor == style_) neighbor->requests[k]->requestor = this;
  }
}

// The second call takes the way through init_one(), by which GALE learns of a change.
void ForeignPair::reinit() {
  lend()->reinit();
  Pair::reinit();
}

}  // namespace gale
