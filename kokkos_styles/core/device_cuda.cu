
#include <atomic>
#include <cub/device/device_scan.cuh>
#include <stdexcept>

#include "core/cuda_calls.h"
#include "core/graph.h"
#include "core/turns.h"

namespace gale::device {
namespace {

std::atomic<int> selected{-1};

thread_local bool on_side = false;

__global__ void stray_write(int *nowhere) { *nowhere = 1; }

__global__ void clear_words(int *words, int count) {
  await_turn();
  const auto word = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (word < count) words[word] = 0;
}

void require_cuda(cudaError_t code, const std::string &advice) {
  if (code == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(advice + ": " + describe(code));
}

std::string dotted(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

cudaDeviceProp properties(int device) {
  cudaDeviceProp result{};
  require_cuda(cudaGetDeviceProperties(&result, device),
               "cannot query GPU " + std::to_string(device));
  return result;
}

struct Marker {
  cudaEvent_t event = nullptr;
  Marker() {
    require_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cannot make an event");
  }
  ~Marker() { cudaEventDestroy(event); }
};

cudaEvent_t last_mark() {
  static thread_local const Marker marker;
  return marker.event;
}

// Its kernels go ahead of others, since they are short and wait for each other.
const Execution &side_queue() {
  static const Execution &only = []() -> const Execution & {
    int lowest = 0;
    int highest = 0;
    cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    return new_queue(highest);
  }();
  return only;
}

}  // namespace

Status describe(cudaError_t code) {
  if (code == cudaSuccess) return {};
  return "CUDA error " + std::to_string(code) + " (" + cudaGetErrorName(code) + ": " +
         cudaGetErrorString(code) + ")";
}

cudaStream_t stream() {
  bind_thread();
  return current_queue().cuda_stream();
}

const Execution &new_queue(int priority) {
  cudaStream_t stream = nullptr;
  require_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority),
               "cannot make a stream");
  const auto *made = new Execution(stream);
  Kokkos::push_finalize_hook([made] { delete made; });
  return *made;
}

std::string version() { return "CUDA " + dotted(CUDART_VERSION); }

std::vector<std::string> names() {
  int driver = 0;
  require_cuda(cudaDriverGetVersion(&driver), "cannot query the NVIDIA driver");
  if (driver == 0) {
    throw std::runtime_error("no NVIDIA driver is installed; install one, or move to a GPU node");
  }
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  require_cuda(code, code == cudaErrorInsufficientDriver
                         ? "the NVIDIA driver serves CUDA " + dotted(driver) +
                               " and GALE was built with " + version() +
                               "; update the driver, or build with an older nvcc"
                         : "no GPU is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  std::vector<std::string> result;
  for (int device = 0; device < count; ++device) result.emplace_back(properties(device).name);
  return result;
}

void select(int device) {
  require_cuda(cudaSetDevice(device),
               "cannot open GPU " + std::to_string(device) + "; see whether another job holds it");
  const cudaDeviceProp gpu = properties(device);
  const std::string architecture = std::to_string(10 * gpu.major + gpu.minor);
  cudaFuncAttributes unused{};
  require_cuda(cudaFuncGetAttributes(&unused, stray_write),
               std::string("GALE has no code for the ") + gpu.name +
                   "; build it with -DCMAKE_CUDA_ARCHITECTURES=" + architecture);
  selected = device;
}

std::string identity(int device) {
  const cudaUUID_t id = properties(device).uuid;
  return {id.bytes, sizeof id.bytes};
}

std::size_t memory_bytes() {
  static const std::size_t bytes = properties(selected).totalGlobalMem;
  return bytes;
}

// A failure here is left for the call that follows to report.
void bind_thread() {
  int current = -1;
  if (cudaGetDevice(&current) == cudaSuccess && current != selected) cudaSetDevice(selected);
}

void lock_pages(void *data, std::size_t bytes) {
  bind_thread();
  if (cudaHostRegister(data, bytes, cudaHostRegisterDefault) != cudaSuccess) cudaGetLastError();
}

void unlock_pages(void *data) {
  bind_thread();
  if (cudaHostUnregister(data) != cudaSuccess) cudaGetLastError();
}

bool is_page_locked(const void *data) {
  bind_thread();
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, data) != cudaSuccess) return true;  // the safe answer
  return attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeManaged;
}

Status copy(void *to, const void *from, std::size_t bytes) {
  return describe(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
}

Status copy_beside(void *to, const void *from, std::size_t bytes) {
  bind_thread();
  static const cudaStream_t beside = [] {
    cudaStream_t made = nullptr;
    require_cuda(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cannot make a stream");
    return made;
  }();
  const cudaError_t code = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, beside);
  return describe(code == cudaSuccess ? cudaStreamSynchronize(beside) : code);
}

// A graph starts far sooner if it has only kernels.
Status zero(void *data, std::size_t bytes) {
  constexpr std::size_t most_by_kernel = 1 << 20;
  constexpr int block = 256;
  if (bytes > most_by_kernel || (bytes | reinterpret_cast<std::uintptr_t>(data)) % sizeof(int) != 0)
    return describe(cudaMemsetAsync(data, 0, bytes, stream()));
  const auto count = static_cast<int>(bytes / sizeof(int));
  overlap_next();
  clear_words<<<(count + block - 1) / block, block, 0, stream()>>>(static_cast<int *>(data), count);
  return launch_status();
}

// CUB's single pass takes a fifth of the time of Kokkos::parallel_scan.
Status exclusive_sum(const unsigned long long *values, unsigned long long *sums, int count,
                     void *scratch, std::size_t &bytes) {
  return describe(cub::DeviceScan::ExclusiveSum(scratch, bytes, values, sums, count, stream()));
}

Status launch_status() { return describe(cudaGetLastError()); }
Status wait() {
  const cudaError_t code = cudaStreamSynchronize(stream());
  return describe(code == cudaSuccess && on_side ? cudaStreamSynchronize(Execution().cuda_stream())
                                                 : code);
}

bool is_idle() { return cudaStreamQuery(stream()) != cudaErrorNotReady; }

Status mark() {
  const cudaStream_t queue = stream();
  return describe(cudaEventRecord(last_mark(), queue));
}

Status await_mark() { return describe(cudaEventSynchronize(last_mark())); }

Status beside(const std::function<void()> &work) {
  const cudaStream_t main = stream();
  const cudaStream_t side = side_queue().cuda_stream();
  const auto join = [&] {
    on_side = false;
    const cudaError_t code = cudaEventRecord(last_mark(), side);
    return describe(code == cudaSuccess ? cudaStreamWaitEvent(main, last_mark()) : code);
  };
  const cudaError_t code = cudaStreamWaitEvent(side, last_mark());
  if (code != cudaSuccess) return describe(code);
  on_side = true;
  try {
    work();
  } catch (...) {
    join();
    throw;
  }
  return join();
}

void write_out_of_bounds() { stray_write<<<1, 1, 0, stream()>>>(nullptr); }

}  // namespace gale::device

gale::Execution gale::current_queue() {
  if (const Execution *queue = device::recording_queue()) return *queue;
  return device::on_side ? device::side_queue() : Execution();
}
