// Has the device measure the terms of equal-style variables that look at atoms, and thermo's fmax
// and fnorm.
//
// LAMMPS's evaluator has no hook for them, but it does ask fixes for their outputs. So for the life
// of this object, each such term reads as an element of the vector of a fix of GALE's.
#pragma once

#include <map>
#include <string>

#include "pointers.h"

namespace gale {

class MeasuredVariables : protected LAMMPS_NS::Pointers {
 public:
  explicit MeasuredVariables(LAMMPS_NS::LAMMPS *lmp);
  MeasuredVariables(const MeasuredVariables &) = delete;
  MeasuredVariables &operator=(const MeasuredVariables &) = delete;
  ~MeasuredVariables() override;

  // Takes in the variables that have been defined since.
  void follow();

  // The same for a part of an atom-style variable.
  static std::string rewritten(LAMMPS_NS::LAMMPS *lmp, const std::string &formula);

 private:
  void redirect_thermo(bool to_device);

  struct Texts {
    std::string own, present;
  };
  std::map<std::string, Texts> formulas_;  // by the variable's name
};

}  // namespace gale
