// Stands in for a pair style whose class GALE cannot derive from, such as one of another plugin.
//
// LAMMPS reads and writes a style's flags, cutoffs and totals directly. So this object holds the
// data of class Pair, and lends it to the style for each call.
#pragma once

#include <string>

#include "pair.h"

namespace gale {

class ForeignPair : public LAMMPS_NS::Pair {
 public:
  // Any style can tally its virial pair by pair, and some have no other way.
  explicit ForeignPair(LAMMPS_NS::LAMMPS *lmp) : Pair(lmp) { no_virial_fdotr_compute = 1; }
  ForeignPair(const ForeignPair &) = delete;
  ForeignPair &operator=(const ForeignPair &) = delete;
  ~ForeignPair() override;

  // Makes the style of that name. Call it once, before all else.
  void adopt(const std::string &name);

  void settings(int narg, char **arg) override { lend()->settings(narg, arg); }
  void coeff(int narg, char **arg) override { lend()->coeff(narg, arg); }
  void modify_params(int narg, char **arg) override { lend()->modify_params(narg, arg); }
  void init_style() override;
  void init_list(int id, LAMMPS_NS::NeighList *made) override { lend()->init_list(id, made); }
  double init_one(int i, int j) override { return lend()->init_one(i, j); }
  void reinit() override;
  void reset_dt() override { lend()->reset_dt(); }
  void setup() override { lend()->setup(); }
  void finish() override { lend()->finish(); }

  void compute(int eflag, int vflag) override { lend()->compute(eflag, vflag); }
  void compute_inner() override { lend()->compute_inner(); }
  void compute_middle() override { lend()->compute_middle(); }
  void compute_outer(int eflag, int vflag) override { lend()->compute_outer(eflag, vflag); }
  double single(int i, int j, int itype, int jtype, double rsq, double for_coulomb, double for_lj,
                double &force_over_r) override {
    return lend()->single(i, j, itype, jtype, rsq, for_coulomb, for_lj, force_over_r);
  }
  double single_hessian(int i, int j, int itype, int jtype, double rsq, double *d,
                        double for_coulomb, double for_lj, double &force_over_r,
                        double *second) override {
    return lend()->single_hessian(i, j, itype, jtype, rsq, d, for_coulomb, for_lj, force_over_r,
                                  second);
  }
  void born_matrix(int i, int j, int itype, int jtype, double rsq, double for_coulomb,
                   double for_lj, double &first, double &second) override {
    lend()->born_matrix(i, j, itype, jtype, rsq, for_coulomb, for_lj, first, second);
  }

  void write_restart(FILE *file) override { lend()->write_restart(file); }
  void read_restart(FILE *file) override { lend()->read_restart(file); }
  void write_restart_settings(FILE *file) override { lend()->write_restart_settings(file); }
  void read_restart_settings(FILE *file) override { lend()->read_restart_settings(file); }
  void write_data(FILE *file) override { lend()->write_data(file); }
  void write_data_all(FILE *file) override { lend()->write_data_all(file); }
  void *extract(const char *name, int &rank) override { return lend()->extract(name, rank); }
  void *extract_peratom(const char *name, int &columns) override {
    return lend()->extract_peratom(name, columns);
  }
  double memory_usage() override { return lend()->memory_usage(); }

 private:
  class Loan {
   public:
    explicit Loan(ForeignPair &owner);
    Loan(const Loan &) = delete;
    Loan &operator=(const Loan &) = delete;
    ~Loan();
    Pair *operator->() const { return owner_.style_; }

   private:
    ForeignPair &owner_;
  };
  Loan lend() { return Loan(*this); }

  Pair *style_ = nullptr;
  int loans_ = 0;  // the style may call back through LAMMPS
};

}  // namespace gale
