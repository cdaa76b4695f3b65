// Small systems for the tests, from fixed seeds. None has a fix yet.
#pragma once

#include <string>

namespace gale::test {

// A disordered fcc crystal in Lennard-Jones units, with random types and velocities.
struct Crystal {
  std::string region = "block 0 4 0 4 0 4";  // in lattice cells
  std::string preamble{};
  int types = 2;
  double density = 0.8;

  std::string atoms() const;
};

std::string lennard_jones(const Crystal &crystal = {});
// Uniaxial GB(3,5,2,1) rods, `cells` cubed times four of them.
std::string rods(int cells = 4);
// With this they spin about their axes too, so that GALE counts their rotations as stock does.
inline const std::string spinning = "set group all angmom 0.1 0.2 0.3\n";
// Two biaxial types, a sphere and a point particle.
std::string unlike_ellipsoids(const std::string &exponents = "1.0 1.0");
// Ions in real units, without a pair style.
std::string salt(const std::string &preamble = {});
// Charged chains that cross the box, with all four bonded classes but no styles.
std::string chains(const std::string &preamble = {}, bool ellipsoids = false, int length = 10,
                   int side = 4);
// Styles for chains() that have GALE twins.
extern const std::string chain_styles;
// Two metals on a disordered fcc lattice, without a pair style.
std::string alloy(const std::string &preamble = {}, int types = 2);
extern const std::string eam_fs;
// Rigid SPC/E water with pppm, without the constraints.
std::string water();

// The folder of the reference data for Generalized Born.
std::string born_data(const std::string &name);
// One of its molecules with every style set; `settings` follow the model.
std::string solvated(const std::string &name, const std::string &model,
                     const std::string &settings = "none",
                     const std::string &preamble = "boundary f f f");
// Enough of Trp-cage for the kernels of large systems.
std::string large_solvated(const std::string &model, const std::string &settings);

}  // namespace gale::test
