// Which side has each field, and the transfers that follow from that.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/instance.h"
#include "interface/dynamics.h"
#include "pointers.h"
#include "resident/fields.h"
#include "resident/host_mirror.h"
#include "team/routes.h"

namespace gale {

class Residence;

// Each field is current on the host, on the device, or on both. Code on the host calls fetch()
// before it reads and touch() after it writes. Work for the device first sends up those changes.
class Coherence : protected LAMMPS_NS::Pointers {
 public:
  Coherence(LAMMPS_NS::LAMMPS *lmp, Residence &residence);

  // Takes over the host's atoms anew, after LAMMPS has reneighbored them. What the host is
  // `lacking` may be the forces, which the device has then to find, and the ghosts and lists.
  void load(Fields lacking = {});
  // False once the pair style has been initialized again, or the atoms are other ones.
  bool fits_host();
  // Anything may have happened on the host since the last steps.
  void resume();
  // Leaves the host with all that can be read of the atoms, and with its ghosts if asked.
  void come_home(bool with_ghosts);
  Columns columns() const { return columns_; }

  // `cause` is counted as having visited the host, unless it is empty.
  void fetch(Fields fields, const std::string &cause);
  void touch(Fields fields);  // the host has changed them
  Columns lacking(Columns some) const { return some & columns_ & ~on_host_.columns(); }  // the host
  void forget(Fields fields);  // the host's copies are not to be trusted
  // The host's copies stand, whatever the device has done to its own.
  void take_from_host(Fields fields);
  // Shows `code` the device's forces and positions on the host, which then has its own forces back.
  void lend_forces(const std::string &cause, const std::function<void()> &code);
  void add_host_forces();  // to the device's

  // Whether the host's ghosts and pair lists are those of the last rebuild, wherever the atoms are.
  bool host_has_lists() const {
    return host_has_listed_ghosts_ && on_host_.has_any(field::pair_lists);
  }
  // Changes whenever the lists or the ghosts of either side are remade.
  std::int64_t listings() const { return listings_; }
  void note_device_listing();
  // The host has made ghosts and lists of some atoms only, and has lost the others' positions.
  void note_partial_listing();

  // This may load the atoms anew. The three that follow begin with it.
  void send_changes();
  Dynamics &device();
  Transfer &transfer();
  std::int64_t revision();                           // as ResidentSystem's
  std::int64_t changes() const { return changes_; }  // likewise
  void discard_changes(Columns columns);             // the device is about to overwrite them
  void note_device_wrote(Columns columns);

 private:
  void fetch_columns(
      Columns columns, const std::function<void()> &meanwhile = [] {});
  void reload();
  void list_ghosts(bool with_pair_lists);
  void lock_pages();
  void renew_revision();
  void count_bytes_of(Columns columns);

  Residence &residence_;
  HostMirror &mirror_;
  Routes &routes_;
  Dynamics &engines_;
  Instance &instance_ = instance_of(lmp);
  Columns columns_ = 0;
  Fields on_host_ = field::everything;
  Fields touched_;  // that the device has yet to get
  std::int64_t revision_ = 0, listings_ = 0, changes_ = 0;
  int whole_transfers_ = 0;
  bool as_listed_ = false;              // no atom has moved since the device's last rebuild
  bool host_has_listed_ghosts_ = true;  // those of the device's last rebuild, wherever they are now
};

}  // namespace gale
