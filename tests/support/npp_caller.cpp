#include "tests/support/npp_caller.h"

#include <algorithm>
#include <cstring>

namespace deltascope::testing {

using namespace npp;

namespace {

/// Every output gets a slot of this array. MinMax leaves out the slots of the indices.
using Results = std::array<double, 4>;

struct Invocation {
    const Arguments& arguments;
    double* results;
    Npp8u* scratch;
    const NppStreamContext& streamContext;
    NppCaller::Form form;
    NppFunction other;
};

template <Kind K, class T, class Plain, class WithContext>
NppStatus invoke(const Invocation& in, Plain* plain, WithContext* withContext)
{
    const auto call = [&](auto... values) {
        if (in.form == NppCaller::Form::Plain) {
            nppSetStream(in.streamContext.hStream);
            const NppStatus status = plain(values...);
            nppSetStream(nullptr);
            return status;
        }
        return (in.other ? reinterpret_cast<WithContext*>(in.other)
                         : withContext)(values..., in.streamContext);
    };
    const Arguments& a = in.arguments;
    T* first = reinterpret_cast<T*>(a.first.data);
    T* second = reinterpret_cast<T*>(a.second.data);
    const auto* mask = reinterpret_cast<const Npp8u*>(a.mask.data);
    const NppiSize size{static_cast<int>(a.size.width), static_cast<int>(a.size.height)};
    const auto rounding = static_cast<NppRoundMode>(a.scaling.rounding);
    T* min = reinterpret_cast<T*>(&in.results[0]);
    T* max = reinterpret_cast<T*>(&in.results[2]);

    if constexpr (K == Kind::Norm)
        return call(first, a.first.step, second, a.second.step, size, in.results, in.scratch);
    else if constexpr (K == Kind::MaskedNorm)
        return call(first, a.first.step, second, a.second.step, mask, a.mask.step, size, in.results,
                    in.scratch);
    else if constexpr (K == Kind::ChannelNorm)
        return call(first, a.first.step, second, a.second.step, mask, a.mask.step, size,
                    a.channel + 1, in.results, in.scratch);
    else if constexpr (K == Kind::Div)
        return call(first, a.first.step, second, a.second.step, reinterpret_cast<T*>(a.target.data),
                    a.target.step, size, rounding, a.scaling.scale);
    else if constexpr (K == Kind::DivInPlace)
        return call(first, a.first.step, second, a.second.step, size, rounding, a.scaling.scale);
    else if constexpr (K == Kind::MinEvery || K == Kind::MaxEvery)
        return call(first, a.first.step, second, a.second.step, size);
    else if constexpr (K == Kind::MaximumError)
        return call(first, second, a.size.width, in.results, in.scratch);
    else if constexpr (K == Kind::MinMax)
        return call(first, a.size.width, min, max, in.scratch);
    else
        return call(first, a.size.width, min, reinterpret_cast<int*>(&in.results[1]), max,
                    reinterpret_cast<int*>(&in.results[3]), in.scratch);
}

#define INVOKER(K, t, l)                                                                           \
    +[](const Invocation& in) {                                                                    \
        return invoke<Kind::K, Npp##t>(in, DELTASCOPE_NPP_NAME_##K(t, l, ),                        \
                                       DELTASCOPE_NPP_NAME_##K(t, l, _Ctx));                       \
    },

/// In the order of nppVariants().
constexpr std::array invokers{DELTASCOPE_NPP_VARIANTS(INVOKER)};

template <class T>
Number numberIn(const double& slot)
{
    T value;
    std::memcpy(&value, &slot, sizeof value);
    return value;
}

} // namespace

NppCaller::NppCaller(kernels::CudaContext& context, Index scratchBytes)
    : m_context(context), m_results({std::tuple_size_v<Results>, 1})
{
    int asked = 0;
    if (nppGetStreamContext(&m_streamContext) != NPP_SUCCESS ||
        nppsMinMaxGetBufferSize_8u(1, &asked) != NPP_SUCCESS)
        throw kernels::CudaError("the NPP-style calls could not be set up");
    m_streamContext.hStream = context.stream();
    m_scratch.reshape({scratchBytes > 0 ? scratchBytes : asked + 1, 1});
    m_scratchStart = m_scratch.view().data + (scratchBytes > 0 ? 0 : 1);
    fill(context, m_scratch.view(), 0x7E);
}

NppStatus NppCaller::call(const Variant& variant, const Arguments& arguments, Form form,
                          NppFunction other)
{
    const auto row = std::ranges::find(nppVariants(), variant.name, &Variant::name);
    return invokers.at(row - nppVariants().begin())(
        {arguments, m_results.view().data, m_scratchStart, m_streamContext, form, other});
}

Answer NppCaller::answer(const Variant& variant)
{
    Results slots{};
    copy(m_context, m_results.view(),
         kernels::signalView<Memory::Host>(slots.data(), slots.size()));
    if (variant.writesImage())
        return {};
    if (!variant.findsExtremes())
        return {slots.begin(),
                slots.begin() + (variant.kind == Kind::Norm ? variant.layout.computed() : 1)};
    return variant.visit([&]<class T>(std::type_identity<T>) -> Answer {
        if constexpr (kernels::ComplexSample<T>)
            return {};
        else if (variant.kind == Kind::MinMax)
            return {numberIn<T>(slots[0]), numberIn<T>(slots[2])};
        else
            return {numberIn<T>(slots[0]), numberIn<int>(slots[1]), numberIn<T>(slots[2]),
                    numberIn<int>(slots[3])};
    });
}

} // namespace deltascope::testing
