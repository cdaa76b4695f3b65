// The `gale` command.

#include "base/catalog.h"
#include "base/instance.h"
#include "command.h"
#include "command/check.h"
#include "command/info.h"
#include "error.h"
#include "plan/ternaries.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class CommandGale : public Command {
 public:
  using Command::Command;

  void command(int narg, char **arg) override {
    if (narg == 0) error->all(FLERR, "The gale command needs settings, 'info' or 'check'");
    const std::vector<std::string> words(arg, arg + narg);
    if (words[0] == "check") return check(lmp, {words.begin() + 1, words.end()});
    if (words[0] == "info") {
      if (narg > 1) error->all(FLERR, "'gale info' takes no arguments, but found '{}'", words[1]);
      return print_info(lmp);
    }
    settings_of(lmp) = parse_settings(lmp, settings_of(lmp), words, "the gale command");
    if (!corrects_stock(lmp)) restore_ternaries(lmp);
  }
};

const Offer offer_gale([](Catalog &catalog) {
  catalog.add<Command, CommandGale>("command", "gale");
});

}  // namespace
}  // namespace gale
