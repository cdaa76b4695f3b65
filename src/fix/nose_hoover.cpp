// fix nvt, npt and nph, and their /sphere and /asphere forms.
#include "fix/nose_hoover.h"

#include <cmath>
#include <utility>

#include "fix_nph.h"
#include "fix_nph_sphere.h"
#include "fix_npt.h"
#include "fix_npt_sphere.h"
#include "fix_nvt.h"
#include "fix_nvt_sphere.h"
#ifdef GALE_HAS_ASPHERE
#include "fix_nph_asphere.h"
#include "fix_npt_asphere.h"
#include "fix_nvt_asphere.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

const Offer offer_nose_hoover([](Catalog &catalog) {
  catalog.add<Fix, FixNoseHoover<FixNVT, Spin::none>>("fix", "nvt/gale");
  catalog.add<Fix, FixNoseHoover<FixNPT, Spin::none>>("fix", "npt/gale");
  catalog.add<Fix, FixNoseHoover<FixNPH, Spin::none>>("fix", "nph/gale");
  catalog.add<Fix, FixNoseHoover<FixNVTSphere, Spin::sphere>>("fix", "nvt/sphere/gale");
  catalog.add<Fix, FixNoseHoover<FixNPTSphere, Spin::sphere>>("fix", "npt/sphere/gale");
  catalog.add<Fix, FixNoseHoover<FixNPHSphere, Spin::sphere>>("fix", "nph/sphere/gale");
#ifdef GALE_HAS_ASPHERE
  catalog.add<Fix, FixNoseHoover<FixNVTAsphere, Spin::ellipsoid>>("fix", "nvt/asphere/gale");
  catalog.add<Fix, FixNoseHoover<FixNPTAsphere, Spin::ellipsoid>>("fix", "npt/asphere/gale");
  catalog.add<Fix, FixNoseHoover<FixNPHAsphere, Spin::ellipsoid>>("fix", "nph/asphere/gale");
#endif
});

}  // namespace
}  // namespace gale
