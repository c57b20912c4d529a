/* A block takes a tile, and each of its threads a row. */
#include "passes.h"

#include "stages.h"

namespace {

template <auto STAGE> __global__ void each_row(const cut_work work) {
    const cut_row row = cut_row_at(&work, cut_tile_at(&work.grid, blockIdx.x), threadIdx.x);
    STAGE(&work, &row);
}

__global__ void survey_rows(const cut_work work, cut_tally *tallies) {
    __shared__ cut_survey parts[GC_TILE_ROWS];
    const cut_row row = cut_row_at(&work, cut_tile_at(&work.grid, blockIdx.x), threadIdx.x);
    parts[threadIdx.x] = cut_survey_row(&work, &row);
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    cut_survey total = cut_empty_survey();
    for (const cut_survey &part : parts)
        cut_add_survey(&total, &part);
    tallies[blockIdx.x].survey = total;
}

__global__ void price_rows(const cut_work work, cut_tally *tallies) {
    __shared__ cut_price parts[GC_TILE_ROWS];
    const cut_row row = cut_row_at(&work, cut_tile_at(&work.grid, blockIdx.x), threadIdx.x);
    parts[threadIdx.x] = cut_price_row(&work, &row);
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    cut_price total = cut_empty_price();
    for (const cut_price &part : parts)
        cut_add_price(&total, &part);
    tallies[blockIdx.x].price = total;
}

} // namespace

cudaError_t cut_pass_cuda(const cut_work *work, cut_pass pass, cut_tally *tallies,
                          cudaStream_t stream) {
    const unsigned tiles = work->grid.tile_count;
    if (pass == CUT_SURVEY)
        survey_rows<<<tiles, GC_TILE_ROWS, 0, stream>>>(*work, tallies);
    else if (pass == CUT_PRICE)
        price_rows<<<tiles, GC_TILE_ROWS, 0, stream>>>(*work, tallies);
    else if (pass == CUT_BUILD)
        each_row<cut_build_row><<<tiles, GC_TILE_ROWS, 0, stream>>>(*work);
    else
        each_row<cut_label_row><<<tiles, GC_TILE_ROWS, 0, stream>>>(*work);
    return cudaGetLastError();
}
