#include "core/engine/compare_bytes.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/loaded_pair.h"
#include "core/model/input.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// The offset of the first byte that differs or that only one file has.
std::optional<Index> firstDifference(const Input& first, const Input& second)
{
    constexpr Index piece = Index{1} << 18;
    for (Index offset = 0; offset < std::max(first.size(), second.size()); offset += piece) {
        const std::string left = first.text(offset, piece);
        const std::string right = second.text(offset, piece);
        if (left != right)
            return offset + (std::ranges::mismatch(left, right).in1 - left.begin());
    }
    return std::nullopt;
}

} // namespace

PairResult compareBytes(const CompareRequest& request)
try {
    const Input reference(request.reference);
    const Input test(request.test);
    PairResult result = resultFor(PairKind::FileBytes, reference.name(), test.name(), {});
    if (request.hashes) {
        result.referenceHash = reference.hash();
        result.testHash = test.hash();
    }
    result.verdict = Verdict::Pass;
    if (reference.isNothing() || test.isNothing()) {
        markNewOrMissing(result);
    } else if (const std::optional<Index> offset = firstDifference(reference, test)) {
        result.verdict = Verdict::Fail;
        result.reasons = {fmt::format("The bytes differ, first at offset {}.", countText(*offset))};
        if (reference.size() != test.size())
            result.reasons.push_back(fmt::format("The reference has {} and the test {}.",
                                                 countText(reference.size(), "byte"),
                                                 countText(test.size())));
        result.notes = {"Only the bytes of this file are compared, so no tolerance applies."};
    }
    return result;
} catch (const Error& error) {
    PairResult result = errorResult(request, error.what());
    result.kind = PairKind::FileBytes;
    return result;
}

bool haveSameBytes(const std::filesystem::path& first, const std::filesystem::path& second)
try {
    if (!isStoredFile(first) || !isStoredFile(second))
        return false;
    const Input left(first);
    const Input right(second);
    return left.size() == right.size() && !firstDifference(left, right);
} catch (const Error&) {
    return false;
}

} // namespace deltascope::core
