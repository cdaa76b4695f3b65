// Whether an MPI library takes the GPU's memory.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

namespace gale {

enum class GpuAware : std::uint8_t { no, perhaps, yes };

// `library` is MPI's own description, and `claim` what its MPIX_Query_cuda_support says. A yes of
// that tells only how the library was built: its support may be switched off, or its transport may
// lack it. Cray's MPICH and MVAPICH have a switch, which is on only where someone has turned it on.
inline GpuAware gpu_awareness(const std::string &library, std::optional<bool> claim) {
  const auto is = [&](const char *name) { return library.find(name) != std::string::npos; };
  const auto is_on = [](const char *variable) {
    const char *value = std::getenv(variable);
    return value != nullptr && std::string(value) == "1";
  };
  if (is("CRAY MPICH")) return is_on("MPICH_GPU_SUPPORT_ENABLED") ? GpuAware::yes : GpuAware::no;
  if (claim == false) return GpuAware::no;
  if (is("MVAPICH") && (is_on("MV2_USE_CUDA") || is_on("MVP_ENABLE_GPU"))) return GpuAware::yes;
  return GpuAware::perhaps;
}

}  // namespace gale
