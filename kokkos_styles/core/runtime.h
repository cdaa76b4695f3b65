// The device of this process: memory, copies, waiting, and turning its failures into words.
//
// All work goes to one stream, and no streams or events are created.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "interface/backend.h"

namespace gale::runtime {

enum class Memory : std::uint8_t { device, pinned };

std::string versions();
std::vector<std::string> devices();
void open(int device);
int opened_device();

void *allocate(Memory where, const char *label, std::size_t bytes);
void release(Memory where, const char *label, void *data, std::size_t bytes) noexcept;

// These are queued. A source in ordinary host memory may be reused as soon as copy() returns; one
// in pinned memory, and any destination on the host, only after wait().
void copy(void *to, const void *from, std::size_t bytes);
void zero(void *device, std::size_t bytes);
void wait();
// Throws unless `status`, from one of the calls in device.h, is a success.
void check(const std::string &status);

// Checks a launch, and remembers the kernel until wait() has seen it end well.
void launched(const char *kernel);
[[noreturn]] void launch_failed(const char *kernel, const char *what);

void set_debug(bool on);
Usage &usage();
Sabotage &sabotage();

}  // namespace gale::runtime
