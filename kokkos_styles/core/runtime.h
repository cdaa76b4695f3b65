// The device of this process: memory, copies, waiting, and turning its failures into words.
//
// All of this goes to one stream, but for beside(). Any thread may make any of these calls, since
// each LAMMPS instance may live in its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "interface/backend.h"

namespace gale::runtime {

enum class Memory : std::uint8_t { device, pinned };

std::string versions();
std::vector<std::string> devices();
void open(int device);
int opened_device();
bool is_usable();  // false before open(), after a fault and at exit

void *allocate(Memory where, const char *label, std::size_t bytes);
// A `spare` block waits for another allocate(), as long as someone holds what keep_spares()
// returns.
void release(Memory where, const char *label, void *data, std::size_t bytes, bool spare) noexcept;
std::shared_ptr<void> keep_spares();

// These are queued. What copy() reads or writes on the host must be left alone until wait().
void copy(void *to, const void *from, std::size_t bytes);
// A copy whose source may be changed or freed on return, be it page-locked or not.
void upload(void *device, const void *from, std::size_t bytes);
void zero(void *device, std::size_t bytes);
void wait();
// For destructors. It returns false for a fault, which the next wait() reports.
bool drain() noexcept;
// Waits only until a kernel has set this word of pinned memory, to the `wanted` value if that is
// not 0, and returns it.
int await(const int &word, int wanted = 0);
// What `work` queues follows only what came before this thread's last mark(), and may run beside
// the rest, with which it must share no data. All that is queued afterwards follows both.
void mark();
void beside(const std::function<void()> &work);
// Waits only until the last mark. In `read`, a wait() is for nothing but what `read` has queued.
void as_of_mark(const std::function<void()> &read);
// Throws unless `status`, from one of the calls in device.h, is a success.
void check(const std::string &status);

// To be held around a launch. It points this thread at the device, and on a GPU keeps other threads
// out of the scratch space through which Kokkos passes a large kernel, and out of a recording.
[[nodiscard]] std::unique_lock<std::mutex> turn_to_launch();
// Remembers a kernel until wait() has seen it end well. Null is for work that is no kernel. If this
// returns true, the launch must not be put off, and watch_launch() follows it.
bool note_launch(const char *kernel);
void watch_launch(const char *kernel);
[[noreturn]] void launch_failed(const char *kernel, const char *what);

void set_debug(bool on);  // for this thread
Usage usage();            // of all threads together
void count(std::int64_t Usage::*counter, std::int64_t amount = 1);
Sabotage sabotage();
void set_sabotage(const Sabotage &what);

}  // namespace gale::runtime
