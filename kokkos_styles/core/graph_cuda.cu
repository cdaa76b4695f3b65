#include <algorithm>
#include <vector>

#include "core/cuda_calls.h"
#include "core/graph.h"

// Older toolkits have other calls for overlapping and amending, or none.
#define GALE_EDITS_GRAPHS (CUDART_VERSION >= 13000)

namespace gale::device {
namespace {

thread_local const Execution *recording = nullptr;

__global__ void any_kernel() {}

// Null unless the recording ends in one kernel.
cudaGraphNode_t last_kernel() {
#if GALE_EDITS_GRAPHS
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t *nodes = nullptr;
  const cudaGraphEdgeData *edges = nullptr;
  std::size_t count = 0;
  cudaGraphNodeType kind{};
  cudaStreamGetCaptureInfo(stream(), &status, nullptr, nullptr, &nodes, &edges, &count);
  if (count == 1 && cudaGraphNodeGetType(nodes[0], &kind) == cudaSuccess &&
      kind == cudaGraphNodeTypeKernel)
    return nodes[0];
#endif
  return nullptr;
}

class CudaGraph : public Graph {
 public:
  CudaGraph() = default;
  CudaGraph(const CudaGraph &) = delete;
  CudaGraph &operator=(const CudaGraph &) = delete;
  ~CudaGraph() override {
    if (ready_ != nullptr) cudaGraphExecDestroy(ready_);
    if (graph_ != nullptr) cudaGraphDestroy(graph_);
  }

  bool record(int jobs, const std::function<void(int)> &start) {
    static const Execution &queue = new_queue(0);
    bool whole =
        cudaStreamBeginCapture(queue.cuda_stream(), cudaStreamCaptureModeRelaxed) == cudaSuccess;
    recording = &queue;
    try {
      for (int job = 0; whole && job < jobs; ++job) {
        start(job);
        kernels_.push_back({last_kernel()});
      }
    } catch (const std::exception &) {
      whole = false;  // the same work will say why, when it is launched
    }
    recording = nullptr;
    whole = cudaStreamEndCapture(queue.cuda_stream(), &graph_) == cudaSuccess && whole &&
            cudaGraphInstantiateWithFlags(&ready_, graph_, 0) == cudaSuccess;
    cudaGetLastError();
    return whole;
  }

  Status launch() override { return describe(cudaGraphLaunch(ready_, stream())); }

  // Kokkos's one argument begins with the kernel. That is checked, since Kokkos does not promise
  // it.
  bool amend(int job, const void *before, const void *after, std::size_t bytes) override {
    Kernel &kernel = kernels_[job];
    if (kernel.argument.empty()) {
      const auto *expected = static_cast<const char *>(before);
      const auto agree = [](char a, char b) { return a == 0 || a == b; };
      if (!kernel.look_up() || kernel.argument.size() < bytes ||
          !std::equal(expected, expected + bytes, kernel.argument.begin(), agree)) {
        kernel = {};
        cudaGetLastError();
        return false;
      }
    }
    std::copy_n(static_cast<const char *>(after), bytes, kernel.argument.begin());
    void *argument = kernel.argument.data();
    kernel.launch.kernelParams = &argument;
    require(describe(cudaGraphExecKernelNodeSetParams(ready_, kernel.node, &kernel.launch)));
    return true;
  }

 private:
  struct Kernel {
    cudaGraphNode_t node = nullptr;
    cudaKernelNodeParams launch{};
    std::vector<char> argument{};

    bool look_up() {
#if GALE_EDITS_GRAPHS
      std::size_t offset = 0;
      std::size_t size = 0;
      if (node != nullptr && cudaGraphKernelNodeGetParams(node, &launch) == cudaSuccess &&
          launch.kernelParams != nullptr &&
          cudaFuncGetParamInfo(launch.func, 0, &offset, &size) == cudaSuccess) {
        const auto *first = static_cast<const char *>(launch.kernelParams[0]);
        argument.assign(first, first + size);
      }
#endif
      return !argument.empty();
    }
  };

  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t ready_ = nullptr;
  std::vector<Kernel> kernels_;  // the last of each job
};

}  // namespace

const Execution *recording_queue() { return recording; }

std::unique_ptr<Graph> record(int jobs, const std::function<void(int)> &start) {
  auto graph = std::make_unique<CudaGraph>();
  if (!graph->record(jobs, start)) return nullptr;
  return graph;
}

void overlap_next() {
#if GALE_EDITS_GRAPHS
  // Code that was compiled for an older GPU may run on this one, and awaits no turn.
  static const bool possible = [] {
    cudaFuncAttributes code{};
    return cudaFuncGetAttributes(&code, any_kernel) == cudaSuccess && code.ptxVersion >= 90;
  }();
  cudaGraphNode_t last = recording != nullptr && possible ? last_kernel() : nullptr;
  if (last == nullptr) return;
  cudaGraphEdgeData edge{};
  edge.type = cudaGraphDependencyTypeProgrammatic;
  edge.from_port = cudaGraphKernelNodePortProgrammatic;
  require(describe(cudaStreamUpdateCaptureDependencies(stream(), &last, &edge, 1,
                                                       cudaStreamSetCaptureDependencies)));
#endif
}

}  // namespace gale::device
