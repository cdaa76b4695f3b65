// What the sources that call CUDA share.
#pragma once

#include <cuda_runtime.h>

#include "core/device.h"
#include "core/kokkos.h"

namespace gale::device {

Status describe(cudaError_t code);
cudaStream_t stream();  // of current_queue()
const Execution &new_queue(int priority);
const Execution *recording_queue();  // null unless this thread is recording a graph

}  // namespace gale::device
