#include "stock/regions.h"

#include <algorithm>
#include <cmath>

#include "base/exactly.h"
#include "base/instance.h"
#include "domain.h"
#include "interface/action.h"
#include "region_block.h"
#include "region_cone.h"
#include "region_cylinder.h"
#include "region_ellipsoid.h"
#include "region_intersect.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"
#include "region_union.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

RegionShape own_shape(const Region &region) {
  RegionShape shape;
  if (const auto *block = exactly<RegBlock>(region)) {
    shape.kind = RegionShape::block;
    shape.lo = {block->xlo, block->ylo, block->zlo};
    shape.hi = {block->xhi, block->yhi, block->zhi};
  } else if (const auto *prism = exactly<RegPrism>(region)) {
    shape.lo = {prism->xlo, prism->ylo, prism->zlo};
    shape.hi = {prism->xhi, prism->yhi, prism->zhi};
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

Solid solid_of(const Region &region) {
  if (const auto *cone = exactly<RegCone>(region)) {
    const int axis = cone->axis - 'x';
    const Vec3d base = axis == 0   ? Vec3d{cone->lo, cone->c1, cone->c2}
                       : axis == 1 ? Vec3d{cone->c1, cone->lo, cone->c2}
                                   : Vec3d{cone->c1, cone->c2, cone->lo};
    return {Solid::cone, base, {cone->radiuslo, cone->radiushi, cone->hi}, axis};
  }
  if (const auto *body = exactly<RegEllipsoid>(region)) {
    return {region.domain->dimension == 3 ? Solid::ellipsoid : Solid::ellipse,
            {body->xc, body->yc, body->zc},
            {body->a, body->b, body->c}};
  }
  const auto *prism = exactly<RegPrism>(region);
  if (prism == nullptr) return {};
  const auto &m = prism->hinv;
  return {Solid::prism,
          {prism->xlo, prism->ylo, prism->zlo},
          {},
          0,
          {m[0][0], m[1][1], m[2][2], m[1][2], m[0][2], m[0][1]},
          {prism->xy, prism->xz, prism->yz}};
}

// By their IDs, since the pointers are as old as the last run. Any that is gone is null.
std::vector<const Region *> members_of(const Region &region) {
  const auto *either = exactly<RegUnion>(region);
  const auto *common = exactly<RegIntersect>(region);
  char **ids = either != nullptr ? either->idsub : common != nullptr ? common->idsub : nullptr;
  std::vector<const Region *> parts;
  for (int k = 0; ids != nullptr && k < region.nregion; ++k)
    parts.push_back(region.domain->get_region_by_id(ids[k]));
  return parts;
}

bool can_mark(const Region *region, int level) {
  if (region == nullptr || level > RegionPart::deepest) return false;
  const std::vector<const Region *> parts = members_of(*region);
  if (parts.empty())
    return own_shape(*region).kind != RegionShape::everywhere ||
           solid_of(*region).kind != Solid::none;
  return region->openflag == 0 && std::all_of(parts.begin(), parts.end(), [&](const Region *part) {
           return can_mark(part, level + 1);
         });
}

std::uint8_t open_faces_of(const Region &region) {
  const bool swapped = exactly<RegPrism>(region) != nullptr;  // it keeps those of z first
  std::uint8_t bits = 0;
  for (int face = 0; face < 6 && region.openflag != 0; ++face) {
    if (region.open_faces[swapped ? 4 - face / 2 * 2 + face % 2 : face] != 0) bits |= 1 << face;
  }
  return bits;
}

// The INF of later releases is too large to square.
Vec3d within_reach(const Vec3d &v) {
  constexpr double far = 1e20;
  return {std::clamp(v.x, -far, far), std::clamp(v.y, -far, far), std::clamp(v.z, -far, far)};
}

// Returns the index of the region itself. `part` has what follows from its compound.
int add_parts(const Region &region, RegionPart part, std::vector<RegionPart> &parts) {
  part.start = static_cast<int>(parts.size());
  const bool is_union = exactly<RegUnion>(region) != nullptr;
  RegionPart inner;
  inner.level = part.level + 1;
  inner.inside_out = (region.interior == 0) != part.inside_out;
  inner.hides_inside = is_union != inner.inside_out;
  std::vector<int> members;
  for (const Region *member : members_of(region)) {
    members.push_back(add_parts(*member, inner, parts));
    inner.joining = is_union ? RegionPart::either : RegionPart::both;
  }
  const int index = static_cast<int>(parts.size());
  for (const int member : members) parts[member].parent = index;
  part.is_compound = !members.empty();
  if (part.is_compound) {
    part.shape.interior = region.interior != 0;
  } else {
    part.shape = plain_shape(&region);
    part.solid = solid_of(region);
    for (Vec3d *bounds : {&part.shape.lo, &part.shape.hi, &part.solid.origin, &part.solid.radii})
      *bounds = within_reach(*bounds);
    part.is_open = region.openflag != 0;
    part.open_faces = open_faces_of(region);
  }
  parts.push_back(part);
  return index;
}

}  // namespace

bool device_knows(const Region *region) { return region == nullptr || can_mark(region, 0); }

bool is_plain(const Region *region) {
  return region == nullptr ||
         (region->openflag == 0 && own_shape(*region).kind != RegionShape::everywhere);
}

std::vector<RegionPart> parts_of(const Region &region) {
  std::vector<RegionPart> parts;
  add_parts(region, {}, parts);
  return parts;
}

RegionShape plain_shape(const Region *region) {
  if (region == nullptr) return {};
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
  } else if (const auto *k = exactly<RegCone>(region)) {
    names.insert(names.end(), {k->c1str, k->c2str, k->rlostr, k->rhistr, k->lostr, k->histr});
  } else if (const auto *e = exactly<RegEllipsoid>(region)) {
    names.insert(names.end(), {e->xstr, e->ystr, e->zstr, e->astr, e->bstr, e->cstr});
  } else if (const auto *m = exactly<RegPrism>(region)) {
    names.insert(names.end(), {m->xlostr, m->xhistr, m->ylostr, m->yhistr, m->zlostr, m->zhistr,
                               m->xystr, m->xzstr, m->yzstr});
  } else if (!device_knows(&region) && (region.varshape != 0 || region.dynamic != 0)) {
    return {};
  }
  std::vector<std::string> words;
  if (device_knows(&region)) {
    for (const Region *part : members_of(region))
      words = joined(std::move(words), region_inputs(*part).value_or(Words{}));
  }
  for (const char *name : names) {
    if (name != nullptr) words.push_back(std::string("v_") + name);
  }
  return words;
}

}  // namespace gale
