#include "plan/needs.h"

#include <algorithm>

#include "base/scoped.h"
#include "compute.h"
#include "domain.h"
#include "dump.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "output.h"
#include "plan/measured_term.h"
#include "resident/device_style.h"
#include "stock/defined.h"
#include "stock/hybrid_view.h"
#include "stock/internals.h"
#include "stock/names.h"
#include "stock/regions.h"
#include "stock/variables.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Of dumps, averages and atom-style variables. Any other lives on the host.
Fields attribute(const std::string &word) {
  if (among(word, "x y z xs ys zs")) return column::x;
  if (among(word, "proc procp1")) return field::ranks;
  if (utils::strmatch(word, "^end[12][xyz]$") || utils::strmatch(word, "^corner[123][xyz]$"))
    return column::x;
  if (among(word, "xu yu zu xsu ysu zsu")) return column::unwrapped;
  if (among(word, "ix iy iz")) return column::image;
  if (among(word, "vx vy vz temp")) return column::v;
  if (among(word, "fx fy fz")) return column::f;
  if (among(word, "tqx tqy tqz")) return column::torque;
  if (among(word, "mux muy muz mu")) return column::dipole;
  if (among(word, "omegax omegay omegaz")) return column::omega;
  if (among(word, "angmomx angmomy angmomz")) return column::angmom;
  return among(word, "quatw quati quatj quatk") ? column::orientation : 0;
}

const std::string plain_functions =
    "is_file is_os is_timeout is_active is_available is_defined extract_setting label2type "
    "is_typelabel";
const std::string plain_words =
    "PI version on off true false yes no step elapsed elaplong dt time "
    "cpu tpcpu spcpu cpuremain part timeremain atoms vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz "
    "avecx avecy avecz bvecx bvecy bvecz cvecx cvecy cvecz xlat ylat zlat cella cellb cellc "
    "cellalpha cellbeta cellgamma bonds angles dihedrals impropers nbuild ndanger";
const std::string energy_words =
    "pe etotal enthalpy econserve evdwl ecoul epair ebond eangle edihed eimp emol elong etail";

// Whether the argument at `k` may be an ID. A number is one only where the style takes an ID.
bool may_be_id(const std::string &style, const Words &arguments, std::size_t k) {
  if (!utils::is_double(arguments[k]) || style == "heat/flux") return true;
  if (k > 0 && among(arguments[k - 1], "region bias orientorder")) return true;
  if (style == "ave/chunk") return k == 3;
  if (style == "oneway") return k == 1;
  return k == 0 && (utils::strmatch(style, "/chunk") || utils::strmatch(style, "/region") ||
                    among(style, "stress/atom gyration/shape"));
}

}  // namespace

std::string title_of(const Fix &fix) {
  return fmt::format("fix {} ({})", fix.id, stock_name(fix.style));
}

std::string title_of(const Compute &compute) {
  return fmt::format("compute {} ({})", compute.id, stock_name(compute.style));
}

Needs needs_of_scales(LAMMPS *lmp) {
  Needs needs(lmp);
  for (const std::string &name : HybridView::scale_variables(lmp->force->pair)) {
    needs.add_references({"v_" + name});
  }
  return needs.add(needs.measured() & column::f);  // the device's are not yet those of the step
}

bool works_on_device(LAMMPS *lmp, Compute *compute) {
  return !brings_atoms(Needs(lmp).add_compute(compute).fields());
}

Needs &Needs::add(Fields fields, const std::string &cause) {
  const bool first_list = (fields - fields_).has_any(field::pair_lists) && !cause.empty();
  fields_ |= fields;
  if (first_list || (cause_.empty() && brings_atoms(fields))) cause_ = cause;
  return *this;
}

Needs &Needs::add_arguments(const Listed &style) {
  add_words(stock_name(style.words[2]), {style.words.begin() + 3, style.words.end()},
            style.footprint.traits);
  // It may write these between two of its variables, where the device would not see it.
  if (style.footprint.writes.has_any(measured_ & (column::mass | column::charge)))
    add(field::everything);
  return *this;
}

Needs &Needs::add_references(const Words &words) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string &word = words[k];
    if (word == "region" && k + 1 < words.size()) {
      add_region(words[++k]);
    } else if (word.rfind("v_", 0) == 0) {
      add_variable(word.substr(2, word.find('[') - 2), word.back() != ']');
    } else {
      add_reference(word);
    }
  }
  return *this;
}

// Many styles take the ID of a compute or a region with nothing to mark it as one.
void Needs::add_words(const std::string &style, const Words &words, int traits) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string &word = words[k];
    add_reference(word);
    if ((traits & Footprint::attributes) != 0) add(attribute(word));
    if ((traits & Footprint::text) != 0) add_text(word);
    if (!may_be_id(style, words, k)) continue;
    if (lmp_->domain->get_region_by_id(word) != nullptr) {
      add(column::x);
      add_region(word);
    }
    Compute *compute = lmp_->modify->get_compute_by_id(word);
    if (compute != nullptr && compute->tempbias != 0) add(field::everything, title_of(*compute));
    add_compute(compute);
  }
}

void Needs::add_reference(const std::string &word) {
  if (word.rfind("i2_", 0) == 0 || word.rfind("d2_", 0) == 0) add(field::results);
  if (word.size() < 3 || word[1] != '_') return;
  const std::string name = word.substr(2, word.find('[') - 2);
  if (word[0] == 'c' || word[0] == 'C') add_compute(lmp_->modify->get_compute_by_id(name));
  if (word[0] == 'f' || word[0] == 'F') add_fix_output(lmp_->modify->get_fix_by_id(name));
  if (word[0] == 'v') add_variable(name);
  if (word[0] == 'i' || word[0] == 'd') add(field::results);
}

std::optional<std::vector<Compute *>> Needs::temperatures_alone() const {
  if (reads_more_than_totals_ || !(fields_ - field::results).empty()) return {};
  return temperatures_;
}

Needs &Needs::add_compute(Compute *compute) {
  if (compute == nullptr || !is_new(title_of(*compute))) return *this;
  add(field::results);
  if (compute->tempflag != 0) {
    temperatures_.push_back(compute);
  } else if (!among(compute->style, "pe pressure")) {
    reads_more_than_totals_ = true;
  }
  const auto *twin = dynamic_cast<const DeviceStyle *>(compute);
  if (twin != nullptr && twin->host_only().empty()) {
    if (compute->peratom_flag != 0) add(field::computed, title_of(*compute));
    return add_references(twin->inputs());
  }

  const std::string title = title_of(*compute) + (twin != nullptr ? " " + twin->host_only() : "");
  const std::optional<Listed> entry = listed(lmp_, *compute);
  if (!entry) return add(field::everything, title);
  add(entry->footprint.reads, title);
  const std::string style = stock_name(entry->words[2]);
  if (style == "pe") add_fix_energies(false);
  if (style == "pressure") return add_compute(temperature_of_pressure(*compute));
  const bool had_cause = !cause_.empty();
  add_arguments(*entry);
  if (!had_cause && brings_atoms(fields_)) cause_ = title;
  return *this;
}

void Needs::add_fix_output(Fix *fix) {
  if (fix == nullptr) return;
  add(field::results);
  reads_more_than_totals_ = true;
  const auto *twin = dynamic_cast<const DeviceFix *>(fix);
  if (twin != nullptr && twin->host_only().empty()) {
    const bool only_by_atom = fix->scalar_flag == 0 && fix->vector_flag == 0;
    if (fix->peratom_flag != 0)
      add(field::fix_data | (only_by_atom ? field::computed : Fields{}), title_of(*fix));
  } else if (!listed(lmp_, *fix)) {
    add(field::everything, title_of(*fix));
  }
}

void Needs::add_fix_energies(bool coupled) {
  for (Fix *fix : fixes_of(*lmp_->modify)) {
    const bool counts = coupled ? fix->ecouple_flag != 0 : fix->thermo_energy != 0;
    if (counts) add_fix_output(fix);
  }
}

Needs &Needs::add_variable(const std::string &name, bool on_device) {
  const std::string title = "variable " + name;
  const bool per_atom = is_atom_style(lmp_, name);
  on_device = on_device && per_atom;
  if (!is_new(on_device ? title + " on the device" : title)) return *this;
  const std::optional<std::string> formula = formula_of(lmp_, name);
  if (!formula) return add(field::everything, title);
  if (per_atom && !on_device) add(field::results);
  const Scoped<bool> within(within_atom_style_, per_atom);
  const Share share = on_device                                  ? Share::per_atom
                      : style_of_variable(lmp_, name) == "equal" ? Share::measured
                                                                 : Share::none;
  if (!formula->empty()) add_formula(*formula, title, share);
  return *this;
}

void Needs::add_formula(const std::string &text, const std::string &owner, Share share) {
  const std::optional<Formula> formula = parse_formula(text);
  formula ? add_term(*formula, owner, share) : static_cast<void>(add(field::everything, owner));
}

// Of a formula on the device, the host evaluates just the terms that are the same for all atoms.
void Needs::add_term(const Formula &term, const std::string &owner, Share share) {
  for (const std::string &index : term.indices) add_reference(index);
  for (const Formula &operand : term.operands) add_term(operand, owner, share);
  if (const auto measured = share != Share::none ? MeasuredTerm::of(lmp_, term) : std::nullopt) {
    measured_ |= measured->reads;
    reads_more_than_totals_ = true;
    return add(field::results).add_region(measured->region);
  }
  const bool on_device = share == Share::per_atom;
  const bool whole = on_device && term.indices.empty();
  if (term.kind == Formula::operation) {
    goes_by_order_ = goes_by_order_ || (within_atom_style_ && among(term.word, "random normal"));
  } else if (term.kind == Formula::function) {
    add_function(term, owner, on_device);
  } else if (term.is_atom_vector()) {
    if (!whole) add(attribute(term.word) | field::results, owner);
  } else if (!term.is_reference()) {
    if (term.kind == Formula::name) add_keyword(term.word, owner);
  } else if (term.word[0] == 'v') {
    add_variable(term.word.substr(2), whole);
  } else if (!on_device) {
    add_reference(term.word);
  }
}

void Needs::add_function(const Formula &function, const std::string &owner, bool on_device) {
  const std::string &name = function.word;
  const Words &arguments = function.arguments;
  if (among(name, plain_functions)) return;
  if (among(name, "sum min max ave trap slope sort rsort")) return add_formula(arguments[0], owner);
  const bool is_mask = among(name, "gmask rmask grmask");
  const bool in_region = (name == "rmask" || arguments.size() > 1) &&
                         lmp_->domain->get_region_by_id(arguments.back()) != nullptr;
  if (in_region) add_region(arguments.back());
  if (is_mask && on_device) return;
  const std::optional<Columns> reads = is_mask ? 0 : read_by_group_function(name);
  add(reads ? field::results | (*reads & column::motion) : field::everything, owner);
  if (in_region) add(column::x, owner);
  if (among(name, "mass charge")) add(field::ranks);  // whose order decides the sum's last bits
}

void Needs::add_keyword(const std::string &word, const std::string &owner) {
  if (among(word, plain_words)) return;
  add(field::results);
  if (word == "density") add(field::ranks);
  const ThermoInputs thermo = thermo_inputs(lmp_);
  const bool kinetic = among(word, "temp ke etotal enthalpy econserve");
  const bool pressure = among(word, "press enthalpy pxx pyy pzz pxy pxz pyz");
  const bool coupled = among(word, "ecouple econserve");
  if (kinetic)
    add_compute(thermo.temperature != nullptr ? thermo.temperature
                                              : lmp_->modify->get_compute_by_id("thermo_temp"));
  if (pressure)
    add_compute(thermo.pressure != nullptr ? thermo.pressure
                                           : lmp_->modify->get_compute_by_id("thermo_press"));
  if (coupled) add_fix_energies(true);
  if (among(word, energy_words)) add_fix_energies(false);
  if (kinetic || pressure || coupled || among(word, energy_words) || word == "density") return;
  add(among(word, "fmax fnorm") ? column::f : field::everything, owner);
}

void Needs::add_text(const std::string &text) {
  for (std::size_t at = text.find('$'); at + 1 < text.size() && at != std::string::npos;
       at = text.find('$', at + 1)) {
    if (text[at + 1] == '{') {
      add_variable(text.substr(at + 2, text.find('}', at) - at - 2));
    } else if (text[at + 1] != '(') {
      add_variable(text.substr(at + 1, 1));
    } else {
      std::size_t end = at + 2;
      for (int depth = 1; end < text.size() && depth > 0; ++end) {
        depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
      }
      const std::string inside = text.substr(at + 2, end - at - 3);
      add_formula(inside.substr(0, inside.find(":%")), "$(" + inside + ")");
    }
  }
}

void Needs::add_region(const std::string &id) {
  const Region *region = lmp_->domain->get_region_by_id(id);
  if (region == nullptr || !is_new("region " + id)) return;
  const std::optional<Words> inputs = region_inputs(*region);
  inputs ? add_references(*inputs) : add(field::everything, "region " + id);
}

Needs &Needs::add_thermo() {
  for (const std::string &word : thermo_inputs(lmp_).words) {
    add_reference(word);
    if (word == "Ecouple" || word == "Econserve") add_fix_energies(true);
  }
  return *this;
}

Needs &Needs::add_dump(int index) {
  const Output &output = *lmp_->output;
  if (output.var_dump[index] != nullptr) add_variable(output.var_dump[index]);
  const std::optional<Words> inputs = dump_inputs(*output.dump[index]);
  if (!inputs) return add(field::everything);
  const auto *twin = dynamic_cast<const DeviceStyle *>(output.dump[index]);
  Words on_host;
  for (const std::string &word : *inputs) {
    const bool on_device = twin != nullptr && word.rfind("v_", 0) == 0 &&
                           is_atom_style(lmp_, word.substr(2)) && twin->host_only().empty();
    on_device ? static_cast<void>(add(field::computed).add_references({word}))
              : on_host.push_back(word);
  }
  add_words("dump", on_host, Footprint::attributes);
  return *this;
}

}  // namespace gale
