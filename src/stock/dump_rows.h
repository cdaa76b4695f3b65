// How LAMMPS's text dumps print a row of their buffer, and how they hold their file.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace LAMMPS_NS {
class Dump;
class DumpAtom;
class DumpCustom;
class DumpXYZ;
}  // namespace LAMMPS_NS

namespace gale {

// What printf is given for one number of a row.
struct PrintArgument {
  enum Type : std::uint8_t { integer, big_integer, real, word };

  int column;
  Type type;
  std::vector<std::string> words{};  // by the number, which is an atom type
};

struct PrintCall {
  std::string format;
  std::vector<PrintArgument> arguments;
};

// Empty if the dump has not been initialized.
std::vector<PrintCall> calls_for_a_row(const LAMMPS_NS::DumpAtom &dump);
std::vector<PrintCall> calls_for_a_row(const LAMMPS_NS::DumpCustom &dump);
std::vector<PrintCall> calls_for_a_row(const LAMMPS_NS::DumpXYZ &dump);

// An assignment to this closes nothing.
FILE *&file_of(LAMMPS_NS::Dump &dump);

// Leaves the dump without a file. It is closed when the last copy of the result is gone.
std::shared_ptr<FILE> take_file(LAMMPS_NS::Dump &dump);

}  // namespace gale
