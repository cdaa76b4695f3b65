// The spaces of this back end, and all that differs between the versions of Kokkos.
#pragma once

// After a kernel's illegal address, the next launch of a Kokkos from version 4 on would abort. This
// has it throw, as 3.4 does, so that LAMMPS can stop with the kernel's name.
#ifdef GALE_CUDA
#define cuda_internal_error_abort throw_for_gale
#endif

#include <Kokkos_Core.hpp>

namespace gale {

#ifdef GALE_CUDA
using Execution = Kokkos::Cuda;
using DeviceSpace = Kokkos::CudaSpace;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
constexpr bool on_gpu = true;
#else
using Execution = Kokkos::DefaultHostExecutionSpace;
using DeviceSpace = Kokkos::HostSpace;
using PinnedSpace = Kokkos::HostSpace;
constexpr bool on_gpu = false;
#endif

#ifdef GALE_CUDA
// The instance that this thread's work goes to; see runtime::beside().
Execution current_queue();
#endif

// Kokkos 3.4 has no InitializationSettings; the command-line form works in every version.
inline void start_kokkos(int device) {
  std::string program = "gale";
  std::string quiet = "--kokkos-disable-warnings";
  std::string which = "--kokkos-device-id=" + std::to_string(device);
  char *words[] = {program.data(), quiet.data(), which.data(), nullptr};
  int count = 3;
  Kokkos::initialize(count, words);
}

}  // namespace gale

#if defined(GALE_CUDA) && KOKKOS_VERSION >= 40000
inline void Kokkos::Impl::throw_for_gale(cudaError code, const char *call, const char *file,
                                         int line) {
  cuda_internal_error_throw(code, call, file, line);
}
#endif
