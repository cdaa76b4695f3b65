// Four-site water among other atoms: a Coulomb pass between the charges, and then a van der Waals
// pass between the atoms.

#include "potentials/charge_sites.h"

namespace gale {
namespace {

struct MoveToCharges {
  SiteWriter sites;
  Positions charges;
  int oxygen_type;

  GALE_INLINE void operator()(int site) const {
    const SiteSource image = sites.images[site];
    if (sites.type[image.atom] == oxygen_type) sites.write(site, charges(image), oxygen_type);
  }
};

class Tip4p : public Potential {
 public:
  explicit Tip4p(Precision precision) : precision_(precision) {}

  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<Tip4pSpec>(any);
    water_ = spec.water;
    const bool same_kind = std::exchange(kind_, spec.dispersion.index()) == spec.dispersion.index();
    const auto set_part = [&](std::unique_ptr<Potential> &potential, const Tip4pSpec::Part &part) {
      std::visit(
          [&](const auto &own) {
            if (!same_kind) potential = make_potential(own, precision_);
            potential->set(types, own);
          },
          part);
    };
    set_part(electrostatics_, spec.electrostatics);
    set_part(dispersion_, spec.dispersion);
  }

  void evaluate(Workspace &work) override {
    Particles &atoms = work.atoms;
    charges_.locate(water_, work, work.box);
    charges_.locate_guests(work);
    launch("gale::move_to_charges", work.sites.count(),
           MoveToCharges{work.sites.writer(atoms, work.box),
                         {charges_.positions(), work.box.edges},
                         water_.oxygen_type});
    electrostatics_->evaluate(work);
    charges_.share(work, atoms.f);
    if (work.request.per_atom) {
      charges_.share(work, atoms.energy);
      charges_.share(work, atoms.virial);
    }
    work.sites.refresh(atoms, work.box);
    dispersion_->evaluate(work);
  }

  bool reads_box() const override { return true; }
  // It would share out the others' forces on the oxygens too.
  bool accumulates() const override { return false; }

 private:
  Precision precision_;
  std::size_t kind_ = std::variant_npos;  // of both parts
  FourSiteWater water_{};
  ChargeSites charges_;
  std::unique_ptr<Potential> electrostatics_, dispersion_;
};

}  // namespace

std::unique_ptr<Potential> make_potential(const Tip4pSpec & /*kind*/, Precision precision) {
  return std::make_unique<Tip4p>(precision);
}

}  // namespace gale
