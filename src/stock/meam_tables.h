// What stock has made of MEAM's two files.
#pragma once

#include "interface/many_body.h"

namespace LAMMPS_NS {
class MEAM;
}

namespace gale {

bool has_known_forms(const LAMMPS_NS::MEAM &meam);
// Without the elements and the scales.
MeamSpec tables_of(const LAMMPS_NS::MEAM &meam);

}  // namespace gale
