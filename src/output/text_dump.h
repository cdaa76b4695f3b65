// A stock dump of text whose rows are printed by GALE.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>

#include "base/instance.h"
#include "base/scoped.h"
#include "dump.h"
#include "memory.h"
#include "output.h"
#include "output/frame_writer.h"
#include "universe.h"
#include "update.h"

namespace gale {

// The screen, `fix print` or another dump may share a file, and their lines have to keep their
// order.
bool is_open_twice(FILE *file);

std::string printed_by(const std::function<void(FILE *)> &print);

class TextDump {
 public:
  TextDump(LAMMPS_NS::LAMMPS *lmp, const char *id) : writer(lmp, id) {}
  virtual ~TextDump() = default;

  virtual void allow_background(bool allowed) = 0;

  FrameWriter writer;
};

// Stock's write() still selects, packs, sorts and gathers the atoms, and writes the header.
// TextDump is the later base so that it waits for a write before Stock frees the buffer and file.
template <class Stock>
class TextDumpOf : public Stock, public TextDump {
 public:
  TextDumpOf(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : Stock(lmp, narg, arg), TextDump(lmp, arg[0]) {}

  // An error on one rank ends all others at once, wherever their threads are. A refresh may fail
  // between the header and the rows.
  void allow_background(bool allowed) override {
    background_allowed_ = allowed && this->universe->nprocs == 1 && this->refreshflag == 0 &&
                          (this->multifile == 0 || this->append_flag == 0);
    file_is_shared_.reset();
  }

  void write() override {
    format_ = is_wanted() ? RowFormat::of(calls_for_a_row(*this), this->size_one) : std::nullopt;
    in_background_ = format_ && may_write_in_background();
    in_background_ ? writer.give_back_values() : writer.wait();
    if (!format_) return Stock::write();

    // Text is worth keeping only to be sent to another rank.
    const Scoped<int> buffer(this->buffer_flag, this->nprocs > 1 ? this->buffer_flag : 0);
    if (!in_background_) return Stock::write();

    const Scoped<int> flush(this->flush_flag, 0);
    rows_left_.reset();
    std::string header;
    if (this->multifile != 0) {
      Stock::write();
    } else {
      // Earlier frames may still be on their way into the file.
      file_left_ = std::shared_ptr<FILE>(file_of(*this), [](FILE *) {});
      header = printed_by([&](FILE *memory) {
        const Scoped<FILE *> file(file_of(*this), memory);
        Stock::write();
      });
    }
    if (rows_left_) writer.write_in_background(header, *rows_left_, std::move(file_left_));
  }

 private:
  bool is_wanted() const {
    const Instance &instance = instance_of(this->lmp);
    return (instance.suffix_seen || instance.plan) && instance.settings.device != Device::stock &&
           this->binary == 0;
  }

  // Whoever goes on from a restart file relies on the frames up to its step.
  bool may_write_in_background() {
    const LAMMPS_NS::Output &output = *this->output;
    if (!background_allowed_) return false;
    if (output.restart_flag != 0 && output.next_restart == this->update->ntimestep) return false;
    if (!file_is_shared_) {
      file_is_shared_ = has_namesake() || (this->fp != nullptr && is_open_twice(this->fp));
    }
    return !*file_is_shared_;
  }

  // With `*` in the name, the other dump would open the file while this one is writing it.
  bool has_namesake() const {
    const LAMMPS_NS::Output &output = *this->output;
    return std::any_of(
        output.dump, output.dump + output.ndump, [this](const LAMMPS_NS::Dump *other) {
          return other != this && std::string_view(other->filename) == this->filename;
        });
  }

  int convert_string(int count, double *values) override {
    if (!format_) return Stock::convert_string(count, values);
    const std::string text = writer.text_of({*format_, values, count});
    if (text.size() > MAXSMALLINT) return -1;
    const int length = static_cast<int>(text.size());
    if (length > this->maxsbuf) {
      this->maxsbuf = length;
      this->memory->grow(this->sbuf, length, "dump:sbuf");
    }
    text.copy(this->sbuf, length);
    return length;
  }

  // With the buffer, `values` is text.
  void write_data(int count, double *values) override {
    if (!format_ || this->buffer_flag != 0) return Stock::write_data(count, values);
    if (!in_background_) return writer.write_now({*format_, values, count}, this->fp);
    rows_left_ = Rows{*format_, values, count};
  }

  // These styles have no footer. This is the last call before stock closes a file of one frame,
  // and the first that may throw: with `pbc yes`, the atoms' arrays have been the dump's copies.
  void write_footer() override {
    if (!in_background_) writer.wait();
    if (format_) writer.count_frame();
    if (in_background_ && this->multifile != 0) file_left_ = take_file(*this);
  }

  bool background_allowed_ = false;
  std::optional<bool> file_is_shared_;  // found once a run

  // Of the present frame.
  std::optional<RowFormat> format_;  // none if it takes stock's way
  bool in_background_ = false;
  std::optional<Rows> rows_left_;
  std::shared_ptr<FILE> file_left_;
};

template <class Style>
LAMMPS_NS::Dump *make_dump(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg) {
  return new Style(lmp, narg, arg);
}

}  // namespace gale
