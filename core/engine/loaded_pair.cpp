#include "core/engine/loaded_pair.h"

#include "core/engine/kinds.h"
#include "core/image/read/read_image.h"
#include "core/trace/read/read_trace.h"

namespace deltascope::core {

void markNewOrMissing(PairResult& result)
{
    const bool isNew = result.reference.empty();
    result.verdict = isNew ? Verdict::New : Verdict::Missing;
    result.reasons = {isNew ? "There is no reference." : "There is no test file."};
}

std::optional<PairResult> LoadedPair::newOrMissing(const Options& options) const
{
    if (!reference.empty() && !test.empty())
        return std::nullopt;
    PairResult result = resultFor(kind(), reference, test, options);
    markNewOrMissing(result);
    return result;
}

LoadedPair LoadedPair::withBothSides() const
{
    LoadedPair both = *this;
    both.reference = reference.empty() ? test : reference;
    both.test = test.empty() ? reference : test;
    return both;
}

LoadedPair LoadedPair::withAccepted(const std::vector<std::filesystem::path>& accepted) const
{
    LoadedPair other = *this;
    if (images() && images()->accepted != accepted)
        other.content = alignImages(images()->reference, images()->test, readAll(accepted));
    return other;
}

Image withMappedChannels(Image test, std::span<const NameMap> maps)
{
    const auto rename = [&](Page& page) {
        std::set<std::string> names;
        for (ChannelGroup& group : page.groups) {
            for (std::string& name : group.names) {
                name = mappedName(maps, name).value_or(name);
                if (!names.insert(name).second)
                    throw Error(test.name, "--map gives two of its channels the name " + name,
                                "Map the other one too");
            }
        }
    };
    for (Page& page : maps.empty() ? std::span<Page>() : test.pages) {
        rename(page);
        if (page.overscan) {
            Overscan overscan = *page.overscan;
            rename(overscan.stored);
            page.overscan = std::make_shared<Overscan>(std::move(overscan));
        }
    }
    return test;
}

LoadedPair loadPair(Input reference, Input test, const Options& options, LoadSettings settings)
{
    if (reference.isNothing() && test.isNothing())
        throw Error(noFileName, "neither side has a file", "Name a reference or a test");
    const bool alone = reference.isNothing() || test.isNothing();
    const Input& first = reference.isNothing() ? test : reference;
    const Input& second = test.isNothing() ? reference : test;
    const PairKind kind = kindOfPair(first, second, options);
    if (kind == PairKind::Image || !settings.onlyOnce) {
        reference = reference.inMemory();
        test = test.inMemory();
    }

    LoadedPair pair{{}, reference.name(), test.name()};
    // Hashed first: a file that changes during the comparison then no longer matches its result.
    if (settings.hashes) {
        pair.referenceHash = reference.hash();
        pair.testHash = test.hash();
    }
    // A file without a partner is read in full too, or a damaged one could be approved as new.
    if (kind == PairKind::Trace) {
        const Trace expected = readTrace(first, options);
        pair.content = TracePair{expected, alone ? expected : readTrace(second, options)};
    } else if (const auto same = settings.onlyOnce && !alone && options.alsoAccept.empty()
                                     ? SameBytes::of(first, second)
                                     : std::nullopt) {
        pair.content = *same;
    } else {
        auto [expected, actual] = readImages(first, second);
        pair.content =
            alignImages(std::move(expected), withMappedChannels(std::move(actual), options.map),
                        alone ? std::vector<Image>() : readAll(options.alsoAccept));
    }
    return pair;
}

} // namespace deltascope::core
