#include "stock/regions.h"

#include <cmath>

#include "base/exactly.h"
#include "interface/action.h"
#include "region_block.h"
#include "region_cylinder.h"
#include "region_plane.h"
#include "region_sphere.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

RegionShape own_shape(const Region &region) {
  RegionShape shape;
  if (const auto *block = exactly<RegBlock>(region)) {
    shape.kind = RegionShape::block;
    shape.lo = {block->xlo, block->ylo, block->zlo};
    shape.hi = {block->xhi, block->yhi, block->zhi};
  } else if (const auto *sphere = exactly<RegSphere>(region)) {
    shape.kind = RegionShape::sphere;
    shape.center = {sphere->xc, sphere->yc, sphere->zc};
    shape.radius = sphere->radius;
  } else if (const auto *cylinder = exactly<RegCylinder>(region)) {
    shape.kind = RegionShape::cylinder;
    shape.axis = cylinder->axis - 'x';
    shape.center = {cylinder->c1, shape.axis == 0 ? cylinder->c1 : cylinder->c2, cylinder->c2};
    shape.radius = cylinder->radius;
    shape.lo = {cylinder->lo, cylinder->lo, cylinder->lo};
    shape.hi = {cylinder->hi, cylinder->hi, cylinder->hi};
  } else if (const auto *plane = exactly<RegPlane>(region)) {
    shape.kind = RegionShape::plane;
    shape.center = {plane->xp, plane->yp, plane->zp};
    shape.normal = vector_at(plane->normal);
  }
  return shape;
}

}  // namespace

bool device_knows(const Region *region) {
  return region == nullptr ||
         (region->openflag == 0 && own_shape(*region).kind != RegionShape::everywhere);
}

RegionShape present_shape(Region *region, bool update) {
  if (region == nullptr) return {};
  if (update) region->prematch();
  RegionShape shape = own_shape(*region);
  shape.interior = region->interior != 0;
  if (region->moveflag != 0) shape.displacement = {region->dx, region->dy, region->dz};
  shape.turned = region->rotateflag != 0;
  if (shape.turned) {
    shape.pivot = vector_at(region->point);
    shape.turning_axis = vector_at(region->runit);
    shape.cosine = std::cos(region->theta);
    shape.sine = std::sin(region->theta);
  }
  return shape;
}

std::optional<std::vector<std::string>> region_inputs(const Region &region) {
  std::vector<const char *> names{region.xstr, region.ystr, region.zstr, region.tstr};
  if (const auto *b = exactly<RegBlock>(region)) {
    names.insert(names.end(), {b->xlostr, b->xhistr, b->ylostr, b->yhistr, b->zlostr, b->zhistr});
  } else if (const auto *s = exactly<RegSphere>(region)) {
    names.insert(names.end(), {s->xstr, s->ystr, s->zstr, s->rstr});
  } else if (const auto *c = exactly<RegCylinder>(region)) {
    names.insert(names.end(), {c->c1str, c->c2str, c->rstr});
  } else if (const auto *p = exactly<RegPlane>(region)) {
    names.insert(names.end(), {p->xstr, p->ystr, p->zstr});
  } else if (region.varshape != 0 || region.dynamic != 0) {
    return {};
  }
  std::vector<std::string> words;
  for (const char *name : names) {
    if (name != nullptr) words.push_back(std::string("v_") + name);
  }
  return words;
}

}  // namespace gale
