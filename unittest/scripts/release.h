// What the tests have to know of the LAMMPS that they are built for.
#pragma once

#include <malloc.h>

#include <regex>
#include <string>
#include <string_view>

#include "version.h"

namespace gale::test {

inline constexpr std::string_view release = LAMMPS_VERSION;
inline constexpr bool is_july_2026 = release == "4 Jul 2026";

// In 4 Jul 2026, a run of fix rigid starts with what the array of its `langevin` holds: the forces
// of the run before or, in the first run of rigid/small, memory that was never set.
inline bool has_stale_rigid_bath(const std::string &script) {
  return is_july_2026 && std::regex_search(script, std::regex(" rigid.* langevin "));
}

// GALE starts each run without those forces, so such a script agrees to the end of its first run.
inline std::string comparable_part(const std::string &script) {
  std::smatch found;
  if (!has_stale_rigid_bath(script) ||
      !std::regex_search(script, found, std::regex(R"( rigid.* langevin .*\n(.*\n)*?run .*\n)")))
    return script;
  return found.prefix().str() + found.str();
}

// While this lives, such a script gets new memory that is zero, and so has one answer in stock.
class ZeroedForStock {
 public:
  explicit ZeroedForStock(const std::string &script) : needed_(has_stale_rigid_bath(script)) {
    if (needed_) mallopt(M_PERTURB, 0xff);  // new memory gets the complement
  }
  ~ZeroedForStock() {
    if (needed_) mallopt(M_PERTURB, 0);
  }
  ZeroedForStock(const ZeroedForStock &) = delete;
  ZeroedForStock &operator=(const ZeroedForStock &) = delete;

 private:
  bool needed_;
};

}  // namespace gale::test
