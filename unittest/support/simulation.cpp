#include "support/simulation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

#define LAMMPS_LIB_MPI
#include "library.h"

namespace gale::test {
namespace {

std::string scratch_folder;

int rank_in(MPI_Comm world) {
  int rank = 0;
  MPI_Comm_rank(world, &rank);
  return rank;
}

Values gather(const Values &mine, MPI_Comm world) {
  int size = 0;
  MPI_Comm_size(world, &size);
  std::vector<int> counts(size);
  std::vector<int> offsets(size);
  const int count = static_cast<int>(mine.size());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, world);
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  Values all(offsets.back() + counts.back());
  MPI_Allgatherv(mine.data(), count, MPI_DOUBLE, all.data(), counts.data(), offsets.data(),
                 MPI_DOUBLE, world);
  return all;
}

void make_scratch_folder() {
  std::array<char, 1024> path{};
  (std::filesystem::temp_directory_path() / "gale-test-XXXXXX")
      .string()
      .copy(path.data(), path.size() - 1);
  if (rank_in(MPI_COMM_WORLD) == 0 && mkdtemp(path.data()) == nullptr) std::abort();
  MPI_Bcast(path.data(), path.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  scratch_folder = path.data();
}

}  // namespace

int ranks() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

bool first_rank() { return rank_in(MPI_COMM_WORLD) == 0; }

std::string scratch_file(const std::string &name) { return scratch_folder + "/" + name; }

std::string write_file(const std::string &name, const std::string &text) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in(MPI_COMM_WORLD) == 0) std::ofstream(scratch_file(name)) << text;
  MPI_Barrier(MPI_COMM_WORLD);
  return scratch_file(name);
}

std::string read_file(const std::string &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string Mode::settings() const {
  return "device " + device() + " precision " + precision + " resident " +
         (resident ? "auto " : "off ") + team + " ";
}

std::vector<Mode> on_each_team(const Mode &mode) {
  std::vector<Mode> modes{mode};
  if (ranks() == 1) return modes;
  modes.resize(3, mode);
  modes[0].team = "engines 1";
  modes[1].team = "engines 2 direct off migrate 3";
  modes[2].team = "engines " + std::to_string(ranks());
  return modes;
}

Simulation::Simulation(std::vector<std::string> options, MPI_Comm world) : world_(world) {
  static int instances = 0;
  log_file_ =
      scratch_file("log" + std::to_string(instances++) +
                   (world == MPI_COMM_WORLD ? "" : "-" + std::to_string(rank_in(MPI_COMM_WORLD))));
  options.insert(options.begin(), {"lmp", "-screen", "none", "-nocite", "-log", log_file_});
  std::vector<char *> words;
  words.reserve(options.size());
  for (std::string &option : options) words.push_back(option.data());
  lammps_ = lammps_open(static_cast<int>(words.size()), words.data(), world, nullptr);
  if (lammps_ == nullptr) throw std::runtime_error("LAMMPS did not start");
}

Simulation::Simulation(const Mode &mode) : Simulation(std::vector<std::string>{"-sf", "gale"}) {
  run(mode.command());
}

Simulation::~Simulation() { lammps_close(lammps_); }

std::string Simulation::error_of(const std::string &commands) {
  std::istringstream lines(commands);
  for (std::string line; std::getline(lines, line);) {
    lammps_command(lammps_, line.c_str());
    if (lammps_has_error(lammps_) == 0) continue;
    std::array<char, 2048> message{};
    lammps_get_last_error_message(lammps_, message.data(), message.size());
    return std::string(message.data()) + "in: " + line;
  }
  return {};
}

Simulation &Simulation::run(const std::string &commands) {
  const std::string error = error_of(commands);
  if (!error.empty()) throw std::runtime_error(error);
  return *this;
}

double Simulation::value(const std::string &formula) {
  run("variable probe delete\nvariable probe equal $(" + formula + ":%.17g)");
  auto *result = static_cast<double *>(lammps_extract_variable(lammps_, "probe", nullptr));
  const double number = result != nullptr ? *result : std::nan("");
  lammps_free(result);
  return number;
}

Values Simulation::per_atom(const std::string &name, int width) {
  const int count = lammps_extract_setting(lammps_, "nlocal");
  const auto *ids = static_cast<int *>(lammps_extract_atom(lammps_, "id"));
  const int shape = width == 1 ? LMP_TYPE_VECTOR : LMP_TYPE_ARRAY;
  void *data = name[1] != '_' ? lammps_extract_atom(lammps_, name.c_str())
               : name[0] == 'c'
                   ? lammps_extract_compute(lammps_, &name[2], LMP_STYLE_ATOM, shape)
                   : lammps_extract_fix(lammps_, &name[2], LMP_STYLE_ATOM, shape, 0, 0);
  if (data == nullptr && count > 0) throw std::runtime_error("no per-atom data in " + name);
  Values mine;
  for (int i = 0; i < count; ++i) {
    mine.push_back(ids[i]);
    const double *row =
        width == 1 ? static_cast<double *>(data) + i : static_cast<double **>(data)[i];
    mine.insert(mine.end(), row, row + width);
  }
  const Values all = gather(mine, world_);
  std::map<double, const double *> by_id;
  for (std::size_t at = 0; at < all.size(); at += width + 1) by_id[all[at]] = &all[at + 1];
  Values sorted;
  for (const auto &[id, row] : by_id) sorted.insert(sorted.end(), row, row + width);
  return sorted;
}

std::string Simulation::log() {
  lammps_flush_buffers(lammps_);
  MPI_Barrier(world_);
  std::string text = read_file(log_file_);
  MPI_Barrier(world_);
  return text;
}

}  // namespace gale::test

int main(int argc, char **argv) {
  using namespace gale::test;
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  // A lone process needs no daemon and no network, and Open MPI is slow to start them.
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) {
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);  // lone processes race for one folder
  }
  setenv("OMPI_MCA_pml", "ob1", 0);
  MPI_Init(&argc, &argv);
  // Absolute from here on, since a case runs in a folder of its own.
  setenv("LAMMPS_PLUGIN_PATH", plugin_folder().c_str(), 1);
  setenv("LAMMPS_POTENTIALS", potentials_folder().c_str(), 1);
  setenv("GALE_TEST_FOLDER", test_folder().c_str(), 1);
  unsetenv("GALE_OPTIONS");
  make_scratch_folder();
  if (rank_in(MPI_COMM_WORLD) != 0) GTEST_FLAG_SET(brief, true);
  int status = device_is_present() ? RUN_ALL_TESTS() : exit_skipped;
  if (status == 0 && testing::UnitTest::GetInstance()->test_to_run_count() == 0) {
    std::cout << "No test matches " << GTEST_FLAG_GET(filter) << '\n';
    status = 1;
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in(MPI_COMM_WORLD) == 0) std::filesystem::remove_all(scratch_folder);
  MPI_Finalize();
  return status;
}
