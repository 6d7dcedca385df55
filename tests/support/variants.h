#pragma once

#include "deltascope/kernels/npp.h"
#include "kernels/npp/layout.h"
#include "tests/support/surface.h"

// Lets the tests, npp-vectors and the benchmark make any primitive's call from a row of data.

namespace deltascope::testing {

/// The first column of DELTASCOPE_NPP_VARIANTS.
enum class Kind {
    Norm,
    MaskedNorm,
    ChannelNorm,
    Div,
    DivInPlace,
    MinEvery,
    MaxEvery,
    MaximumError,
    MinMax,
    MinMaxIndx,
};

template <class... Types>
using AnyTypeOf = std::variant<std::type_identity<Types>...>;
using SampleType = AnyTypeOf<npp::Npp8u, npp::Npp8s, npp::Npp16u, npp::Npp16s, npp::Npp32u,
                             npp::Npp32s, std::uint64_t, npp::Npp64s, npp::Npp32f, npp::Npp64f,
                             npp::Npp16sc, npp::Npp32sc, npp::Npp64sc, npp::Npp32fc, npp::Npp64fc>;

struct Variant {
    std::string name;
    Kind kind = Kind::Norm;
    SampleType type;
    npp::Layout layout;

    [[nodiscard]] bool isNorm() const { return kind <= Kind::ChannelNorm; }
    [[nodiscard]] bool isMasked() const { return isNorm() && kind != Kind::Norm; }
    [[nodiscard]] bool divides() const { return kind == Kind::Div || kind == Kind::DivInPlace; }
    [[nodiscard]] bool writesImage() const { return kind >= Kind::Div && kind <= Kind::MaxEvery; }
    [[nodiscard]] bool isSignal() const { return kind >= Kind::MaximumError; }
    [[nodiscard]] bool findsExtremes() const { return kind >= Kind::MinMax; }
    [[nodiscard]] bool isNpp() const { return name.starts_with("npp"); }
    [[nodiscard]] Index sampleBytes() const;
    [[nodiscard]] Index pixelBytes() const { return sampleBytes() * layout.channels; }

    /// Calls visitor(std::type_identity<T>).
    template <class Visitor>
    decltype(auto) visit(Visitor visitor) const
    {
        return std::visit(visitor, type);
    }
};

/// The 108.
[[nodiscard]] const std::vector<Variant>& nppVariants();

/// The further types and channel counts of the typed calls.
[[nodiscard]] const std::vector<Variant>& furtherVariants();

/// The sources are in NPP's order: test and reference, or divisor and dividend. A call in place
/// writes `second`, and one with a single source reads `first`.
struct Arguments {
    Size size;
    Plane first;
    Plane second;
    Plane target;
    Plane mask;
    int channel = 0; ///< Of interest, from 0.
    kernels::Scaling scaling;
};

/// Holds every sample and index exactly.
using Number = long double;
/// A call's outputs, one after another in argument order.
using Answer = std::vector<Number>;

/// Makes the typed call. An image that it writes is not part of the answer.
template <Memory M>
Answer callTyped(kernels::Context<M>& context, const Variant& variant, const Arguments& arguments);

/// As callTyped(), by the oracle.
Answer callOracle(const Variant& variant, const Arguments& arguments);

/// Where the two first differ by more than a relative `tolerance`, in words; empty if nowhere.
/// NaN equals NaN, and with no tolerance -0 differs from 0.
[[nodiscard]] std::string mismatch(const Answer& actual, const Answer& expected,
                                   double tolerance = 0);

} // namespace deltascope::testing
