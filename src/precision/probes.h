// Trial evaluations of the forces that GALE's engines find, on either side. The forces on that side
// are lost. All calls are collective.
#pragma once

#include "precision/net_loads.h"

namespace gale {

class Probe {
 public:
  virtual ~Probe() = default;

  virtual void evaluate(Arithmetic arithmetic) = 0;
  virtual void compare(CompareForces::Stage stage, bool with_edges) = 0;
  virtual NetLoads loads() = 0;
  virtual void follow_host_positions() = 0;
  // Whether it has bonded terms that float could evaluate.
  virtual bool has_bonded_terms() const = 0;
};

// On the host's atoms, which must have their ghosts and lists.
class HostProbe : public Probe {
 public:
  explicit HostProbe(LAMMPS_NS::LAMMPS *lmp) : lmp_(lmp), movers_(lmp) {}

  void evaluate(Arithmetic arithmetic) override;
  void compare(CompareForces::Stage stage, bool with_edges) override;
  NetLoads loads() override { return movers_.on_host(); }
  void follow_host_positions() override {}
  bool has_bonded_terms() const override { return false; }

 private:
  LAMMPS_NS::LAMMPS *lmp_;
  Movers movers_;
  std::vector<Vec3d> reference_, bend_;
};

class ResidentProbe : public Probe {
 public:
  ResidentProbe(LAMMPS_NS::LAMMPS *lmp, Residence &residence)
      : lmp_(lmp), residence_(residence), movers_(lmp) {}

  void evaluate(Arithmetic arithmetic) override;
  void compare(CompareForces::Stage stage, bool with_edges) override;
  NetLoads loads() override { return movers_.on_device(residence_, &residence_); }
  void follow_host_positions() override { residence_.coherence().take_from_host(column::x); }
  bool has_bonded_terms() const override { return residence_.forces().field().has_bonded(); }

 private:
  LAMMPS_NS::LAMMPS *lmp_;
  Residence &residence_;
  Movers movers_;
};

// Moves the host's atoms, each by what `shift` gives for it, while `code` runs.
void with_atoms_shifted(LAMMPS_NS::LAMMPS *lmp, Probe &probe,
                        const std::function<Vec3d(int)> &shift, const std::function<void()> &code);

}  // namespace gale
