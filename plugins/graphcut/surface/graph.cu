/* A block takes a tile, and each of its threads a node. */
#include "graph.h"

namespace {

template <auto STAGE> __global__ void each_node(const surface_graph graph) {
    STAGE(&graph, blockIdx.x, threadIdx.x);
}

} // namespace

cudaError_t surface_pass_cuda(const surface_graph *graph, surface_pass pass, cudaStream_t stream) {
    const unsigned tiles = graph->grid.tile_count;
    if (pass == SURFACE_BUILD)
        each_node<surface_build_node><<<tiles, GC_TILE_NODES, 0, stream>>>(*graph);
    else
        each_node<surface_label_node><<<tiles, GC_TILE_NODES, 0, stream>>>(*graph);
    return cudaGetLastError();
}
