#include "scripts/script_run.h"

#include <array>
#include <filesystem>
#include <numeric>
#include <set>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "domain.h"
#include "lammps.h"
#include "library.h"
#include "support/fresh_memory.h"
#include "support/log.h"
#include "support/simulation.h"
#include "update.h"
#include "utils.h"

namespace gale::test {
namespace {

namespace fs = std::filesystem;
using LAMMPS_NS::LAMMPS;

const std::string wide_thermo = "thermo_modify format float %.17g\n";

// One command each, continued lines and text in triple quotes included.
std::vector<std::string> commands_of(const std::string &script) {
  std::vector<std::string> commands;
  bool continued = false;
  bool quoted = false;
  for (const std::string &line : lines_of(script)) {
    if (!continued && !quoted) commands.emplace_back();
    for (auto at = line.find(R"(""")"); at != std::string::npos; at = line.find(R"(""")", at + 3))
      quoted = !quoted;
    const std::size_t last = line.find_last_not_of(" \t");
    continued = last != std::string::npos && line[last] == '&';
    commands.back() += continued ? line.substr(0, last) : quoted ? line + '\n' : line;
  }
  return commands;
}

std::string without_comment(const std::string &command) {
  char quote = '\0';
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (c == '#' && quote == '\0') return command.substr(0, at);
    if (c == '"' || c == '\'') quote = quote == c ? '\0' : quote == '\0' ? c : quote;
  }
  return command;
}

// The command with its output at full precision, and in a file. It asks for no further data.
std::string widened(const std::string &command) {
  std::vector<std::string> words = words_of(command);
  const auto has = [&](const char *word) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  const bool to_file = has("file") || has("append");
  words.resize(std::max<std::size_t>(words.size(), 4));
  const std::string &name = words[0];
  const std::string &style = words[3];
  if (name == "thermo_style" || name == "clear") return command + '\n' + wide_thermo;
  if (name == "print" && !to_file) return command + " append printed.txt\n";
  if (name == "dump" && (style == "custom" || style == "local" || style == "grid"))
    return command + "\ndump_modify " + words[1] + " format float %.17g\n";
  if (name == "fix" && style == "print" && !to_file)
    return command + " append printed-" + words[1] + ".txt\n";
  if (name == "fix" && (style == "ave/time" || style == "ave/chunk") && to_file && !has("format"))
    return command + " format \" %.17g\"\n";
  return command + '\n';
}

std::string gathered(const std::string &mine) {
  std::vector<int> counts(ranks());
  std::vector<int> offsets(ranks());
  const int count = static_cast<int>(mine.size());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  std::string all(offsets.back() + counts.back(), ' ');
  MPI_Allgatherv(mine.data(), count, MPI_CHAR, all.data(), counts.data(), offsets.data(), MPI_CHAR,
                 MPI_COMM_WORLD);
  return all;
}

// In the form of a dump, but straight from LAMMPS's arrays, as a program that calls it sees them.
std::string final_atoms(const LAMMPS &lmp) {
  const LAMMPS_NS::Atom &atom = *lmp.atom;
  const auto *ellipsoids =
      dynamic_cast<LAMMPS_NS::AtomVecEllipsoid *>(lmp.atom->style_match("ellipsoid"));
  std::string rows;
  const auto add = [&rows](const double *values, int count) {
    std::array<char, 32> text{};
    for (int k = 0; k < count; ++k)
      rows.append(text.data(), std::snprintf(text.data(), text.size(), " %.17g", values[k]));
  };
  const std::vector<std::tuple<bool, const char *, double **>> vectors{
      {true, " x y z", atom.x},
      {true, " vx vy vz", atom.v},
      {true, " fx fy fz", atom.f},
      {atom.torque_flag, " tqx tqy tqz", atom.torque},
      {atom.angmom_flag, " angmomx angmomy angmomz", atom.angmom},
      {atom.omega_flag, " omegax omegay omegaz", atom.omega},
      {atom.mu_flag, " mux muy muz", atom.mu}};
  const std::vector<std::tuple<bool, const char *, double *>> scalars{
      {atom.q_flag, " q", atom.q},
      {atom.rmass_flag, " mass", atom.rmass},
      {atom.radius_flag, " radius", atom.radius}};

  std::string heading =
      "ITEM: TIMESTEP\n" + std::to_string(lmp.update->ntimestep) + "\nITEM: BOX\n";
  add(lmp.domain->boxlo, 3);
  add(lmp.domain->h, 6);
  heading += rows + "\nITEM: ATOMS id type mask image";
  rows.clear();
  for (const auto &[exists, names, array] : vectors) heading += exists ? names : "";
  for (const auto &[exists, names, array] : scalars) heading += exists ? names : "";
  if (ellipsoids != nullptr) heading += " quatw quati quatj quatk";

  const std::array<double, 4> unturned{1, 0, 0, 0};
  for (int i = 0; i < atom.nlocal; ++i) {
    for (const int number : {atom.tag[i], atom.type[i], atom.mask[i], atom.image[i]})
      rows += std::to_string(number) + ' ';
    for (const auto &[exists, names, array] : vectors) {
      if (exists) add(array[i], 3);
    }
    for (const auto &[exists, names, array] : scalars) {
      if (exists) add(array + i, 1);
    }
    if (ellipsoids != nullptr)
      add(atom.ellipsoid[i] < 0 ? unturned.data() : ellipsoids->bonus[atom.ellipsoid[i]].quat, 4);
    rows += '\n';
  }
  return heading + '\n' + gathered(rows);
}

// x, v, f, the image flags and the positions of the last rebuild; what turns; and the forces that
// the fixes' set-up may need.
int bytes_an_atom(const LAMMPS_NS::Atom &atom) {
  return 5 * 24 + 4 + 24 * (2 * atom.torque_flag + atom.angmom_flag + atom.omega_flag) +
         32 * (atom.ellipsoid_flag + atom.mu_flag);
}

// Is the working folder while it lives.
class EmptyFolder {
 public:
  EmptyFolder() {
    if (first_rank()) fs::create_directory(path_);
    MPI_Barrier(MPI_COMM_WORLD);
    fs::current_path(path_);
  }
  EmptyFolder(const EmptyFolder &) = delete;
  EmptyFolder &operator=(const EmptyFolder &) = delete;
  ~EmptyFolder() {
    std::error_code ignored;
    fs::current_path(previous_, ignored);
    MPI_Barrier(MPI_COMM_WORLD);
    if (first_rank()) fs::remove_all(path_, ignored);
  }

  // Binary files hold atoms in the order of memory, so only their presence counts.
  void read_into(Outputs &outputs) const {
    for (const auto &entry : fs::recursive_directory_iterator(path_)) {
      if (!entry.is_regular_file()) continue;
      const std::string text = read_file(entry.path());
      const bool binary = text.find('\0') != std::string::npos;
      const bool log = contains(text, "Loop time of ");
      outputs[entry.path().lexically_relative(path_)] = binary ? "" : log ? thermo_of(text) : text;
    }
  }

 private:
  fs::path previous_ = fs::current_path();
  fs::path path_ = scratch_file("work");
};

}  // namespace

ScriptRun run_script(const std::string &script, const std::string &settings) {
  std::string text = wide_thermo;
  for (const std::string &command : commands_of(script)) text += widened(without_comment(command));
  const std::string input = write_file("script.in", text);

  std::vector<std::string> options{"-echo", "none"};
  for (const auto &[name, path] :
       {std::pair{"cases", "/cases"}, {"systems", "/cases/systems"}, {"data", "/data"}})
    options.insert(options.end(), {"-var", name, test_folder() + path});
  if (!settings.empty()) options.insert(options.end(), {"-sf", "gale"});
  setenv("GALE_OPTIONS", settings.c_str(), 1);  // which, unlike the command, outlasts `clear`

  ScriptRun run;
  const EmptyFolder folder;
  const Shuffling shuffling;
  // The reference gets its one answer, and GALE must not depend on what it has not set.
  const FreshMemory memory(settings.empty() ? FreshMemory::zero : FreshMemory::not_a_number);
  const Usage before = backend().usage();
  {
    Simulation simulation(options);
    run.error = simulation.error_of("include \"" + input + '"');
    run.log = simulation.log();
    const auto &lmp = *static_cast<LAMMPS *>(simulation.handle());
    if (run.error.empty() && lmp.domain->box_exist != 0) run.outputs["(atoms)"] = final_atoms(lmp);
    run.bytes_an_atom = bytes_an_atom(*lmp.atom);
  }
  unsetenv("GALE_OPTIONS");
  run.used = backend().usage();
  for (const auto counter :
       {&Usage::launches, &Usage::resident_evaluations, &Usage::mixed_evaluations,
        &Usage::downloads, &Usage::bytes_to_host, &Usage::bytes_to_device})
    run.used.*counter -= before.*counter;
  MPI_Allreduce(MPI_IN_PLACE, &run.used.launches, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);

  run.outputs["(thermo)"] = thermo_of(run.log);
  if (first_rank()) {
    folder.read_into(run.outputs);
  } else {
    run.outputs.clear();
  }
  return run;
}

std::string shortened(const std::string &script, int steps) {
  std::string text;
  for (std::string command : commands_of(script)) {
    const std::vector<std::string> words = words_of(command);
    const std::size_t count = words.empty()            ? 0
                              : words[0] == "run"      ? 1
                              : words[0] == "minimize" ? 3
                                                       : 0;
    if (count > 0 && count < words.size() && LAMMPS_NS::utils::is_integer(words[count]) &&
        std::stoi(words[count]) > steps && !contains(command, "upto")) {
      command.clear();
      for (std::size_t k = 0; k < words.size(); ++k)
        command += (k == count ? std::to_string(steps) : words[k]) + ' ';
    }
    text += command + '\n';
  }
  return text;
}

}  // namespace gale::test
