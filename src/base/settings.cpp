#include "base/settings.h"

#include <algorithm>

#include "base/catalog.h"
#include "error.h"
#include "force.h"
#include "tokenizer.h"
#include "utils.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class Parser {
 public:
  Parser(LAMMPS *lmp, const std::vector<std::string> &words, const std::string &source)
      : lmp_(lmp), words_(words), source_(source) {}

  void apply_to(Settings &settings) {
    while (next_ < words_.size()) {
      keyword_ = words_[next_++];
      if (keyword_ == "device") {
        settings.device = choice<std::optional<Device>>({{"auto", {}},
                                                         {"cuda", Device::cuda},
                                                         {"host", Device::host},
                                                         {"stock", Device::stock}});
      } else if (keyword_ == "precision") {
        settings.precision = choice<std::optional<Precision>>(
            {{"auto", {}}, {"mixed", Precision::mixed}, {"double", Precision::all_double}});
      } else if (keyword_ == "resident") {
        settings.resident = choice<bool>({{"auto", true}, {"off", false}});
      } else if (keyword_ == "debug") {
        settings.debug = choice<bool>({{"on", true}, {"off", false}});
      } else if (keyword_ == "audit") {
        settings.audit = choice<bool>({{"on", true}, {"off", false}});
      } else if (keyword_ == "lists") {
        settings.keep_lists = choice<bool>({{"auto", false}, {"keep", true}});
      } else if (keyword_ == "engines") {
        settings.engines = count_or_auto();
      } else if (keyword_ == "migrate") {
        settings.migrate = count_or_auto();
      } else if (keyword_ == "direct") {
        settings.direct = choice<std::optional<bool>>({{"auto", {}}, {"on", true}, {"off", false}});
      } else if (keyword_ == "profile") {
        settings.profile = choice<bool>({{"on", true}, {"off", false}});
      } else if (keyword_ == "gpus") {
        settings.gpus = gpu_list();
      } else if (keyword_ == "tabulate") {
        add_style(settings.tabulate);
      } else {
        lmp_->error->all(FLERR,
                         "Unknown keyword '{}' in {}: expected device, precision, resident, lists, "
                         "debug, audit, engines, migrate, direct, profile, gpus or tabulate",
                         keyword_, source_);
      }
    }
  }

 private:
  [[noreturn]] void refuse(const std::string &expected) const {
    const std::string found = next_ < words_.size() ? "'" + words_[next_] + "'" : "nothing";
    lmp_->error->all(FLERR, "'{}' in {} takes {}, but found {}", keyword_, source_, expected,
                     found);
  }

  template <class T>
  T choice(const std::vector<std::pair<std::string, T>> &options) {
    std::string expected;
    for (const auto &[word, value] : options) {
      if (next_ < words_.size() && words_[next_] == word) {
        ++next_;
        return value;
      }
      expected += (expected.empty() ? "" : word == options.back().first ? " or " : ", ") + word;
    }
    refuse(expected);
  }

  int count_or_auto() {
    const std::string word = next_ < words_.size() ? words_[next_] : "";
    if (word != "auto" && !utils::strmatch(word, "^[1-9][0-9]*$"))
      refuse("auto or a positive count");
    ++next_;
    return word == "auto" ? 0 : utils::inumeric(FLERR, word, false, lmp_);
  }

  // "0,2", "0 2" or "auto".
  std::vector<int> gpu_list() {
    std::vector<int> gpus;
    if (next_ < words_.size() && words_[next_] == "auto") {
      ++next_;
      return gpus;
    }
    for (; next_ < words_.size() && utils::strmatch(words_[next_], "^[0-9,]+$"); ++next_) {
      for (const std::string &number : Tokenizer(words_[next_], ",").as_vector()) {
        gpus.push_back(utils::inumeric(FLERR, number, false, lmp_));
      }
    }
    if (gpus.empty()) refuse("auto, or GPU numbers such as 0,2");
    return gpus;
  }

  // GALE_OPTIONS is read before other plugins are loaded.
  void add_style(std::vector<std::string> &names) {
    if (next_ == words_.size() || utils::strmatch(words_[next_], "^hybrid") ||
        (source_ != "GALE_OPTIONS" && lmp_->force->pair_map->count(words_[next_]) == 0)) {
      refuse("the name of a pair style that is loaded and is no hybrid");
    }
    const std::string &name = words_[next_++];
    if (std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
  }

  LAMMPS *lmp_;
  const std::vector<std::string> &words_;
  const std::string &source_;
  std::size_t next_ = 0;
  std::string keyword_;
};

}  // namespace

const char *name_of(Device device) {
  return device == Device::cuda ? "cuda" : device == Device::host ? "host" : "stock";
}

const char *name_of(Precision precision) {
  return precision == Precision::mixed ? "mixed" : "double";
}

Settings parse_settings(LAMMPS *lmp, Settings settings, const std::vector<std::string> &words,
                        const std::string &source) {
  Parser(lmp, words, source).apply_to(settings);
  Catalog::all().offer_tabulated(lmp, settings.tabulate);
  return settings;
}

}  // namespace gale
