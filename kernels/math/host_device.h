#pragma once

/// Marks a rule that the CPU and the GPU compile from the same source.
#ifdef __CUDACC__
#define DELTASCOPE_HOST_DEVICE __host__ __device__ __forceinline__
#define DELTASCOPE_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define DELTASCOPE_HOST_DEVICE inline
#define DELTASCOPE_OUT_OF_LINE
#endif
