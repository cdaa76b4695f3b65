// A Kokkos Tools library that prints the label of each kernel.

#include <cstdint>
#include <iostream>

extern "C" __attribute__((visibility("default"))) void kokkosp_begin_parallel_for(
    const char *label, std::uint32_t /*device*/, std::uint64_t * /*id*/) {
  std::cout << "profiled " << label << '\n';
}
