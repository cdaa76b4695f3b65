#include "base/catalog.h"

#ifdef GALE_HAS_ASPHERE

#include "pair/gay_berne.h"

namespace gale {
namespace {

const Offer offer_gay_berne([](Catalog &catalog) {
  catalog.add<LAMMPS_NS::Pair, PairGayBerneGale>("pair", "gayberne/gale");
});

}  // namespace
}  // namespace gale

#endif
