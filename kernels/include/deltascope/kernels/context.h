#pragma once

#include "deltascope/kernels/view.h"

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

struct CUstream_st;

namespace deltascope::kernels {

/// Without CUDA nothing is defined for Memory::Device: guard its use with `if constexpr`.
inline constexpr bool cudaBuilt = DELTASCOPE_HAS_CUDA;

/// The same type as cudaStream_t.
using Stream = CUstream_st*;

/// The device is absent, is out of memory, or has failed.
class CudaError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct DeviceInfo {
    std::string name;
    int ordinal = 0;
    int major = 0; ///< Compute capability.
    int minor = 0;
    int multiprocessors = 0;
    std::size_t memoryBytes = 0;
};

/// Starts CUDA, which takes about 270 ms the first time. Throws CudaError with the reason, in words
/// for the user, if no device can be used. Defined in every build.
[[nodiscard]] DeviceInfo probeDevice();

/// The instruction set that the CPU back end uses on this machine, such as "AVX2".
[[nodiscard]] std::string simdTarget();

/// What calls on one back end share. One thread at a time may use a context.
template <Memory M>
class Context;

/// Work runs on the calling thread's oneTBB arena, and is done when the call returns.
template <>
class Context<Memory::Host> {
public:
    void synchronize() {}
};

/// Work is queued on the context's own non-blocking stream. A call that returns figures waits for
/// them; one that writes device memory does not.
template <>
class Context<Memory::Device> {
public:
    /// Throws CudaError as probeDevice() does.
    Context();
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    void synchronize();
    [[nodiscard]] Stream stream() const;
    [[nodiscard]] const DeviceInfo& device() const;

    /// Device memory for one call's intermediates, with arbitrary content. It only ever grows, so
    /// repeated calls do not allocate.
    [[nodiscard]] std::span<std::byte> scratch(std::size_t bytes);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

using CpuContext = Context<Memory::Host>;
using CudaContext = Context<Memory::Device>;

} // namespace deltascope::kernels
