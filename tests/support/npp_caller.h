#pragma once

#include "tests/support/variants.h"

namespace deltascope::testing {

/// Any variant's function, to be cast back to its own type.
using NppFunction = void (*)();

/// Makes NPP-style calls on a context's stream, and owns their scratch and result memory.
class NppCaller {
public:
    enum class Form {
        WithContext, ///< The _Ctx function.
        Plain,       ///< The one that uses nppSetStream().
    };

    /// The scratch buffer starts as rubbish at an odd address, and is exactly as large as the
    /// buffer-size functions ask, unless `scratchBytes` gives the size for an aligned one.
    explicit NppCaller(kernels::CudaContext& context, Index scratchBytes = 0);

    /// Queues one of the 108. `other` stands in for our _Ctx function, if it is given.
    npp::NppStatus call(const Variant& variant, const Arguments& arguments,
                        Form form = Form::WithContext, NppFunction other = nullptr);

    /// Waits for the last call, and gives what callTyped() would have.
    [[nodiscard]] Answer answer(const Variant& variant);

    [[nodiscard]] const npp::NppStreamContext& streamContext() const { return m_streamContext; }
    [[nodiscard]] npp::Npp8u* scratch() const { return m_scratchStart; }

private:
    kernels::CudaContext& m_context;
    npp::NppStreamContext m_streamContext{};
    kernels::DeviceBuffer<npp::Npp8u> m_scratch;
    npp::Npp8u* m_scratchStart = nullptr;
    kernels::DeviceBuffer<double> m_results;
};

} // namespace deltascope::testing
