#pragma once

/// Marks a rule that the CPU and the GPU compile from the same source.
#ifdef __CUDACC__
#define DELTASCOPE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define DELTASCOPE_HOST_DEVICE inline
#endif
