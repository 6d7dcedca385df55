#include "core/report/report.h"

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/io/file.h"

#include <ctime>

namespace deltascope::core {

namespace {

struct ReportKind {
    std::string extension;
    std::vector<Extra> extras;
    std::string (*render)(std::span<const PairResult>, const RunInfo&);
};

ReportKind kindOf(const std::filesystem::path& path)
{
    using enum Extra;
    const std::vector<ReportKind> kinds{
        {".html", {Regions, Diagnosis, Suggestion, Pictures}, htmlReport},
        {".json", {Regions, Diagnosis, Suggestion}, jsonReport},
    };
    std::vector<std::string> extensions;
    for (const ReportKind& kind : kinds) {
        if (kind.extension == extensionOf(path))
            return kind;
        extensions.push_back(kind.extension);
    }
    throw Error(path.string(), "its extension names no kind of report",
                "End it with one of " + joined(extensions));
}

} // namespace

std::string_view version()
{
    return DELTASCOPE_VERSION;
}

std::string timestamp()
{
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::string text(32, '\0');
    text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts)));
    return text;
}

std::vector<Extra> extrasOfReport(const std::filesystem::path& path)
{
    return kindOf(path).extras;
}

void writeReport(const std::filesystem::path& path, std::span<const PairResult> results,
                 const RunInfo& info, const std::stop_token& /*stop*/)
{
    writeFile(path, kindOf(path).render(results, info));
}

} // namespace deltascope::core
