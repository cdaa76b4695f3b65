// Reads the cases in unittest/cases/. Its README describes the files and their directives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gale::test {

struct Case {
  std::string name;
  std::string script;
  std::string mistake;         // in the directives
  std::string stock_fails_in;  // a release of LAMMPS

  std::string settings;  // further keywords of the gale command
  double least_scale = 1e-3;
  bool mixed = false, offloaded = false, on_ranks = false, one_rank = false;

  bool unaccelerated = false, no_visits = false;
  std::optional<std::int64_t> resident_steps, visits;
  std::vector<std::string> why_offloaded, in_log, not_in_log;
  std::optional<std::string> error, gale_error;
};

// The cases of one file: itself, or one for each of its sections.
std::vector<Case> cases_in(const std::string &name, const std::string &text);
std::vector<Case> cases_under(const std::string &folder);

}  // namespace gale::test
