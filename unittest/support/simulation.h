// A LAMMPS instance for tests, and its results by atom ID.
#pragma once

#include <mpi.h>

#include <map>
#include <string>
#include <vector>

#include "support/backend.h"

namespace gale::test {

int ranks();
bool first_rank();
// In a folder that all ranks share, and that is removed at exit.
std::string scratch_file(const std::string &name);
std::string write_file(const std::string &name, const std::string &text);
std::string read_file(const std::string &path);

// How GALE is to run. Its styles come from `-sf gale`.
struct Mode {
  std::string precision = "double";
  bool resident = true;
  std::string team = environment("GALE_TEST_TEAM", "");  // further keywords, such as `engines 2`

  std::string settings() const;  // keywords of the gale command
  std::string command() const { return "gale " + settings() + "\n"; }
};
inline const Mode resident{"double", true};
inline const Mode offloaded{"double", false};
inline const Mode mixed_resident{"mixed", true};
inline const Mode mixed_offloaded{"mixed", false};

// The mode on one engine and, with several ranks, on two and on one for each.
std::vector<Mode> on_each_team(const Mode &mode);

using Values = std::vector<double>;

class Simulation {
 public:
  explicit Simulation(std::vector<std::string> options = {}, MPI_Comm world = MPI_COMM_WORLD);
  explicit Simulation(const Mode &mode);
  Simulation(const Simulation &) = delete;
  Simulation &operator=(const Simulation &) = delete;
  ~Simulation();

  // Throws std::runtime_error with LAMMPS's message.
  Simulation &run(const std::string &commands);
  // The message with which the commands fail, or nothing.
  std::string error_of(const std::string &commands);

  double value(const std::string &formula);
  // An array of LAMMPS's own ("x", "torque") or a compute's ("c_ID"), by ascending atom ID.
  Values per_atom(const std::string &name, int width);
  std::string log();
  void *handle() const { return lammps_; }

 private:
  void *lammps_ = nullptr;
  MPI_Comm world_;
  std::string log_file_;
};

}  // namespace gale::test
