// Which of the pairs within the longest cutoff are listed, and at which special-bond level.
#pragma once

#include "interface/system.h"
#include "neighbors/particles.h"
#include "neighbors/type_reaches.h"

namespace gale {

// For one cutoff, no bonds and no exclusions: every pair found.
struct KeepAll {
  struct Center {};

  static GALE_INLINE bool takes_part(int /*atom*/, int /*type*/) { return true; }
  static GALE_INLINE Center center(int /*atom*/, int /*type*/) { return {}; }
  static GALE_INLINE float reach_sq(const Center & /*center*/, int /*type*/, float longest) {
    return longest;
  }
  static GALE_INLINE bool doubts(const Center & /*center*/, int /*site*/) { return false; }
  static GALE_INLINE int level(const Center & /*center*/, int /*site*/) { return 0; }
};

struct PairFilter {
  static constexpr int dropped = -1;

  Span<const SiteSource> images;
  Positions position;
  Span<const int> ids;  // by site; only where there are special partners
  Span<const int> type, mask, molecule, origin;
  ReachByTypes reaches;
  double quantum_sq;
  Span<const ListRules::Exclusion> exclusions;
  Span<const int> special_start;
  Span<const Specials::Partner> partners;
  ListRules::Special special[4];
  Vec3d half_box;  // infinite where the box is not periodic
  bool small_box;  // whether the list reaches that far
  int exclusion_count, include_bit;
  bool folded;  // distant sites can then seem close in fixed point

  struct Center {
    int atom, row;
    int first, last, lowest_tag;  // of its special partners
    unsigned tag_range;
  };

  GALE_INLINE bool takes_part(int atom, int own_type) const {
    return reaches.has_type[own_type] != 0 && (include_bit == 0 || (mask[atom] & include_bit) != 0);
  }

  GALE_INLINE Center center(int atom, int own_type) const {
    Center center{atom, reaches.row(own_type), 0, 0, 0x7fffffff, 0};
    if (special_start) {
      const int row = origin ? origin[atom] : atom;
      center.first = special_start[row];
      center.last = special_start[row + 1];
    }
    int highest = 0;
    for (int k = center.first; k < center.last; ++k) {
      center.lowest_tag = smaller(center.lowest_tag, partners[k].tag);
      highest = larger(highest, partners[k].tag);
    }
    center.tag_range = larger(highest - center.lowest_tag + 1, 0);
    return center;
  }

  // Has each of these centers doubt what any of them does, and these sites too.
  template <int count>
  GALE_INLINE void join_doubts(Center (&centers)[count],
                               const std::uint32_t (&sites)[count]) const {
    int lowest = 0x7fffffff;
    int highest = 0;
    GALE_UNROLL
    for (int k = 0; k < count; ++k) {
      lowest = smaller(lowest, smaller(ids[sites[k]], centers[k].lowest_tag));
      highest = larger(highest, ids[sites[k]]);
      if (centers[k].tag_range > 0)
        highest = larger<int>(highest, centers[k].lowest_tag + centers[k].tag_range - 1);
    }
    GALE_UNROLL
    for (Center &center : centers) {
      center.lowest_tag = lowest;
      center.tag_range = highest - lowest + 1;
    }
  }

  GALE_INLINE float reach_sq(const Center &center, int other_type, float /*longest*/) const {
    return reaches.reach_sq[center.row + other_type];
  }

  // Whether level() may be anything but 0.
  GALE_INLINE bool doubts(const Center &center, int site) const {
    return has_rules() || (ids && may_be_partner(center, site));
  }

  GALE_INLINE int level(const Center &center, int site) const {
    if (!has_rules()) return special_level(center, site);

    const SiteSource other = images[site];
    if (folded) {
      const Vec3d d = position.x[center.atom] - position(other);
      if (!(dot(d, d) <= reach_sq(center, type[other.atom], 0) * quantum_sq)) return dropped;
    }
    if (include_bit != 0 && (mask[other.atom] & include_bit) == 0) return dropped;
    for (int k = 0; k < exclusion_count; ++k) {
      if (excludes(exclusions[k], center.atom, other.atom)) return dropped;
    }
    return special_level(center, site);
  }

 protected:
  GALE_INLINE bool has_rules() const { return folded || include_bit != 0 || exclusion_count > 0; }

  GALE_INLINE bool excludes(const ListRules::Exclusion &rule, int i, int j) const {
    const auto in = [&](int atom, int bit) { return (mask[atom] & bit) != 0; };
    if (rule.kind == ListRules::Exclusion::unless_from_to)
      return !in(i, rule.first_bit) || !in(j, rule.second_bit);
    if (rule.kind == ListRules::Exclusion::groups) {
      return (in(i, rule.first_bit) && in(j, rule.second_bit)) ||
             (in(i, rule.second_bit) && in(j, rule.first_bit));
    }
    return in(i, rule.first_bit) && in(j, rule.first_bit) &&
           (molecule[i] == molecule[j]) == (rule.kind == ListRules::Exclusion::same_molecule);
  }

  GALE_INLINE bool may_be_partner(const Center &center, int site) const {
    return static_cast<unsigned>(ids[site] - center.lowest_tag) < center.tag_range;
  }

  // Only that of a partner is special.
  GALE_INLINE bool is_nearest_image(const Center &center, int site) const {
    const Vec3d d = position.x[center.atom] - position(images[site]);
    return !(std::abs(d.x) > half_box.x || std::abs(d.y) > half_box.y ||
             std::abs(d.z) > half_box.z);
  }

  GALE_INLINE int special_level(const Center &center, int site) const {
    if (!ids || !may_be_partner(center, site)) return 0;
    const int id = ids[site];
    int k = center.first;
    while (k < center.last && partners[k].tag != id) ++k;
    if (k == center.last) return 0;

    if (small_box && !is_nearest_image(center, site)) return 0;
    const int level = partners[k].level;
    if (special[level] == ListRules::Special::drop) return dropped;
    return special[level] == ListRules::Special::mark ? level : 0;
  }
};

// For one cutoff and no exclusions, where only bonds set pairs apart.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the search takes it by its own type
struct BondFilter : PairFilter {
  static GALE_INLINE bool takes_part(int /*atom*/, int /*type*/) { return true; }
  static GALE_INLINE float reach_sq(const Center & /*center*/, int /*type*/, float longest) {
    return longest;
  }
  GALE_INLINE bool doubts(const Center &center, int site) const {
    return may_be_partner(center, site);
  }
  GALE_INLINE int level(const Center &center, int site) const {
    return special_level(center, site);
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace gale
