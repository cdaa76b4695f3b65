// libgale_stand_ins.so: lets the styles open in a LAMMPS that lacks some package they were built
// for.
//
// The build makes every symbol that they take from LAMMPS another name for one of these two
// (cmake/StandIns.cmake). The process's own symbols come first, so these serve only for what is
// missing, and the styles that would use them are then left out of the catalog.

#include <cstdio>
#include <cstdlib>

// For a class. No object has this type, so a dynamic_cast to a missing class gives null.
struct [[gnu::visibility("default")]] GaleMissingClass {
  virtual ~GaleMissingClass();
};
GaleMissingClass::~GaleMissingClass() = default;

extern "C" [[gnu::visibility("default")]] void gale_missing_function() {
  std::fputs("ERROR: GALE called a function that this LAMMPS lacks. Build GALE for this LAMMPS\n",
             stderr);
  std::abort();
}
