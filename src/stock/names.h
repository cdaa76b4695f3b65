// LAMMPS's code knows many styles by their names, and restart files store them. So /gale styles go
// by stock's, except where the script has written the suffix and may write it again.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "comm.h"
#include "compute.h"
#include "error.h"
#include "fix.h"
#include "input.h"
#include "lammps.h"
#include "modify.h"
#include "platform.h"
#include "utils.h"

namespace gale {

inline std::string stock_name(const std::string &style) {
  const std::size_t slash = style.rfind('/');
  return slash != std::string::npos && style.substr(slash) == "/gale" ? style.substr(0, slash)
                                                                      : style;
}

// The arguments of a /gale style, for a stock constructor that goes by its name to read them.
class StockArguments {
 public:
  StockArguments(int narg, char **arg) : name_(stock_name(arg[2])), words_(arg, arg + narg) {
    words_[2] = name_.data();
  }
  char **data() { return words_.data(); }

 private:
  std::string name_;
  std::vector<char *> words_;
};

inline void drop_suffix(char *style) { style[stock_name(style).size()] = '\0'; }

// For the name of a pair, bonded or k-space style that has just been made. Whether it had one.
inline bool drop_added_suffix(LAMMPS_NS::LAMMPS *lmp, char *style) {
  const LAMMPS_NS::Input &input = *lmp->input;
  if (stock_name(style) == style || (input.narg > 0 && std::string(style) == input.arg[0]))
    return false;
  drop_suffix(style);
  return true;
}

// Even after `suffix off`.
inline bool suffix_is_set(const LAMMPS_NS::LAMMPS *lmp) {
  const auto is_gale = [](const char *suffix) {
    return suffix != nullptr && std::string(suffix) == "gale";
  };
  return is_gale(lmp->suffix) || is_gale(lmp->suffix2);
}

inline bool suffix_is_in_force(const LAMMPS_NS::LAMMPS *lmp) {
  return lmp->suffix_enable != 0 && suffix_is_set(lmp);
}

// LAMMPS adds the suffix after a compute's last hook, so this is called ahead of whatever may look.
// A fix that has kept its suffix is without it for a run.
inline void show_stock_names(LAMMPS_NS::LAMMPS *lmp, bool for_a_run) {
  const LAMMPS_NS::Modify &modify = *lmp->modify;
  for (int k = 0; k < modify.ncompute; ++k) drop_suffix(modify.compute[k]->style);
  for (int k = 0; for_a_run && k < modify.nfix; ++k) {
    if (modify.fix[k] != nullptr) drop_suffix(modify.fix[k]->style);
  }
}

// LAMMPS writes a style's name, as a length and a text, just before it lets the style write. It
// strips a suffix only while that is enabled. This writes the stock name over `written`.
inline void overwrite_with_stock_name(LAMMPS_NS::LAMMPS *lmp, FILE *file,
                                      const std::string &written) {
  namespace platform = LAMMPS_NS::platform;
  const std::string name = stock_name(written);
  if (lmp->comm->me != 0 || name == written) return;
  const int length = static_cast<int>(name.size()) + 1;
  const auto back = static_cast<LAMMPS_NS::bigint>(sizeof length + written.size() + 1);
  if (platform::fseek(file, platform::ftell(file) - back) != 0 ||
      fwrite(&length, sizeof length, 1, file) != 1 || fwrite(name.c_str(), length, 1, file) != 1) {
    lmp->error->one(FLERR, "Cannot write the style {} to the restart file: {}", name,
                    LAMMPS_NS::utils::getsyserror());
  }
}

}  // namespace gale
