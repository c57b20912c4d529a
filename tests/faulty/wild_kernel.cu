/* A fault that leaves the CUDA context useless. */
static __global__ void write_at(int *place) {
    *place = 1;
}

extern "C" void launch_wild_kernel(cudaStream_t stream) {
    write_at<<<1, 1, 0, stream>>>(nullptr);
}
