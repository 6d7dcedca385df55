#include "core/suite/listing.h"

#include <array>
#include <set>

namespace deltascope::core {

namespace {

/// What a framework puts between a pair's name and its extension.
struct Layout {
    std::string_view reference;
    std::string_view test;
    bool isCopy = false;
};

constexpr std::array layouts{
    Layout{"-expected", "-actual", true},       // Playwright
    Layout{"-expected", "", true},              // matplotlib
    Layout{"-expected_pdf", "_pdf", true},      // matplotlib, rendered from a PDF
    Layout{"-expected_svg", "_svg", true},      // matplotlib, rendered from an SVG
    Layout{"-expected_eps", "_eps", true},      // matplotlib, rendered from an EPS
    Layout{"_masterImage", "_testImage", true}, // Flutter
    Layout{"_expected", "_actual", false},
    Layout{"", "_actual", false},   // Roborazzi
    Layout{"", "-received", false}, // jest-image-snapshot
};

constexpr std::string_view jestFolder = "__received_output__/";

/// The pair that this file would be one side of.
std::optional<Match> matchFor(const std::string& file, const Layout& layout, std::string_view mark)
{
    const std::string extension = std::filesystem::path(file).extension();
    std::string stem = file.substr(0, file.size() - extension.size());
    if (mark.empty() || !stem.ends_with(mark))
        return std::nullopt;
    stem.resize(stem.size() - mark.size());
    const std::string test = stem + std::string(layout.test) + extension;
    if (const std::size_t folder = stem.rfind(jestFolder); folder != std::string::npos)
        stem.erase(folder, jestFolder.size());
    return Match{stem + extension, stem + std::string(layout.reference) + extension, test,
                 layout.isCopy};
}

} // namespace

std::vector<Match> matchLayouts(const Listing& files)
{
    std::vector<Match> matches;
    std::set<std::string> used;
    std::set<std::string> names;
    const auto take = [&](Match match) {
        if (!names.insert(match.name).second)
            match.name = match.test;
        used.insert({match.reference, match.test});
        matches.push_back(std::move(match));
    };
    const auto forCandidates = [&](const Layout& layout, const auto& wanted) {
        for (const auto& [file, problem] : files) {
            for (const std::string_view mark : {layout.reference, layout.test}) {
                const std::optional<Match> match = matchFor(file, layout, mark);
                if (match && !used.contains(file) && !used.contains(match->test) && wanted(*match))
                    take(*match);
            }
        }
    };
    // Whole pairs come first, so that no file is called new or missing that has a partner.
    for (const Layout& layout : layouts)
        forCandidates(layout, [&](const Match& match) {
            return files.contains(match.reference) && files.contains(match.test);
        });
    for (const Layout& layout : layouts)
        forCandidates(layout, [&](const Match& match) {
            return layout.reference != "_expected" || files.contains(match.reference);
        });
    return matches;
}

} // namespace deltascope::core
