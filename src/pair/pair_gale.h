// Turns a stock pair style into its GALE twin. The twin supplies traits() and coefficients().
#pragma once

#include "base/backends.h"
#include "force.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "pair/gale_pair.h"
#include "pair/limits.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "stock/pair_lists.h"
#include "update.h"

namespace gale {

template <class Stock>
class PairGale : public Stock, public GalePair {
 public:
  explicit PairGale(LAMMPS_NS::LAMMPS *lmp)
      : Stock(lmp), driver_(lmp, *this, *this), limits_(lmp) {}

  PairDriver &driver() override { return driver_; }
  DevicePair &device_pair() override { return driver_; }
  void begin_tally(int eflag, int vflag) override { this->ev_init(eflag, vflag); }

  // LAMMPS keeps a style for the same command given again, also after `suffix off`.
  void settings(int narg, char **arg) override {
    take_stock_name();
    if (by_suffix_ && traits().has_stock) driver_.want(suffix_is_in_force(this->lmp));
    Stock::settings(narg, arg);
  }

  void read_restart(FILE *file) override {
    take_stock_name();
    Stock::read_restart(file);
  }

  void init_style() override {
    show_stock_names(this->lmp, this->update->whichflag != 0);
    const int requests = this->neighbor->nrequest;
    Stock::init_style();
    guarded(this->lmp, [&] { driver_.choose(requests); });
    limits_.begin(driver_.device());
  }

  void init_list(int id, LAMMPS_NS::NeighList *list) override {
    Stock::init_list(id, list);
    park_unshared_lists(this->lmp, *this);
  }

  // Whatever changes a coefficient, fix adapt among others, ends by calling this.
  double init_one(int i, int j) override {
    driver_.coefficients_changed();
    return limits_.admit(i, j, Stock::init_one(i, j));
  }

  void setup() override {
    Stock::setup();
    guarded(this->lmp, [&] { driver_.set_up(); });
  }

  void finish() override {
    Stock::finish();
    driver_.end_run();
  }

  void compute(int eflag, int vflag) override {
    driver_.offloads() ? driver_.compute(eflag, vflag) : Stock::compute(eflag, vflag);
  }

  int pack_forward_comm(int count, int *atoms, double *buffer, int wraps, int *images) override {
    const GhostMessenger *rows = driver_.underway();
    if (rows == nullptr) return Stock::pack_forward_comm(count, atoms, buffer, wraps, images);
    for (int k = 0; k < count; ++k) buffer = std::copy_n(rows->row(atoms[k]), rows->width, buffer);
    return count * rows->width;
  }

  void unpack_forward_comm(int count, int first, double *buffer) override {
    const GhostMessenger *rows = driver_.underway();
    if (rows == nullptr) return Stock::unpack_forward_comm(count, first, buffer);
    std::copy_n(buffer, count * rows->width, rows->row(first));
  }

  int pack_reverse_comm(int count, int first, double *buffer) override {
    const GhostMessenger *rows = driver_.underway();
    if (rows == nullptr) return Stock::pack_reverse_comm(count, first, buffer);
    std::copy_n(rows->row(first), count * rows->width, buffer);
    return count * rows->width;
  }

  void unpack_reverse_comm(int count, int *atoms, double *buffer) override {
    const GhostMessenger *rows = driver_.underway();
    if (rows == nullptr) return Stock::unpack_reverse_comm(count, atoms, buffer);
    for (int k = 0; k < count; ++k) {
      for (int w = 0; w < rows->width; ++w) rows->row(atoms[k])[w] += *buffer++;
    }
  }

  void write_restart(FILE *file) override {
    overwrite_with_stock_name(this->lmp, file,
                              LAMMPS_NS::utils::strip_style_suffix(keyword(), this->lmp));
    Stock::write_restart(file);
  }

  void write_restart_settings(FILE *file) override {
    if (this->force->pair != this) overwrite_with_stock_name(this->lmp, file, keyword());
    Stock::write_restart_settings(file);
  }

 protected:
  void stock_compute(int eflag, int vflag) { Stock::compute(eflag, vflag); }
  double stock_init_one(int i, int j) { return Stock::init_one(i, j); }

 private:
  std::string keyword() const { return HybridView::keyword_of(*this->force, this); }

  void take_stock_name() {
    if (this->force->pair == this && drop_added_suffix(this->lmp, this->force->pair_style))
      by_suffix_ = true;
  }

  bool by_suffix_ = false;
  PairDriver driver_;
  SizeLimits limits_;
};

}  // namespace gale
