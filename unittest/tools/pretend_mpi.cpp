// Preloaded, this answers for MPI whether that was built to know of CUDA.

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): MPI's name
extern "C" [[gnu::visibility("default")]] int MPIX_Query_cuda_support() {
  return std::getenv("PRETEND_CUDA_SUPPORT") != nullptr ? 1 : 0;
}
