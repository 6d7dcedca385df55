#include "ui/export/exporter.h"

#include "core/base/text.h"
#include "core/engine/comparison.h"
#include "core/model/git.h"
#include "core/suite/write_report.h"
#include "ui/session/dropped_files.h"
#include "ui/session/mask_canvas.h"
#include "ui/session/text.h"

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>

namespace deltascope::ui {
namespace {

/// Without the boxes, which stay options. Empty if nothing is painted.
std::string paintedMask(const OpenPair& pair, const Criteria& criteria)
{
    if (!pair.files->images() || criteria.maskEdits.empty())
        return {};
    Criteria painted = criteria;
    painted.options.roi.clear();
    painted.options.ignore.clear();
    return maskPng(painted, pair.files->images()->pages.front().referenceSize);
}

/// Options with every path absolute and a painted mask in a file, so that they work from anywhere.
core::Options portableOptions(const OpenPair& pair, const Criteria& criteria)
{
    core::Options options = criteria.options;
    if (const std::string png = paintedMask(pair, criteria); !png.empty())
        options.mask = toPath(keepInCache("mask", png));
    if (!options.mask.empty())
        options.mask = absolute(options.mask);
    for (std::filesystem::path& path : options.alsoAccept)
        path = absolute(path);
    return options;
}

} // namespace

Exporter::Exporter(Inputs inputs) : m_inputs(std::move(inputs))
{
    connect(&m_lane, &Lane::failed, this, &Exporter::failed);
    connect(&m_lane, &Lane::busyChanged, this, &Exporter::busyChanged);
}

void Exporter::saveReport(const QString& path, const OpenPair& pair, const Criteria& criteria,
                          std::optional<core::TraceView> view)
{
    save(path, [file = toPath(path), pair, criteria, view = std::move(view)] {
        // From the samples on show, not from the files, which may have changed since.
        core::Comparison comparison(*pair.files);
        core::PairResult result = comparison.evaluate(portableOptions(pair, criteria));
        comparison.explain(result, {.parts = core::reportFormatOf(file).extras, .view = view});
        core::writeReport(file, {&result, 1}, {}, {}, pdfReport);
    });
}

void Exporter::saveReport(const QString& path, std::vector<core::PairResult> results,
                          const core::RunInfo& info, std::optional<Viewed> viewed)
{
    save(path, [file = toPath(path), results = std::move(results), info,
                viewed = std::move(viewed)]() mutable {
        for (core::PairResult& result : results) {
            const core::LoadedPair* files = viewed ? viewed->pair.files.get() : nullptr;
            if (!files || result.test != files->test || result.testHash != files->testHash ||
                result.referenceHash != files->referenceHash)
                continue;
            core::Comparison comparison(*files);
            core::PairResult again = comparison.evaluate(result.options);
            comparison.explain(again, {.parts = {core::Extra::Pictures}, .view = viewed->view});
            result.details = std::move(again.details);
        }
        core::writeReport(file, results, info, {}, pdfReport);
    });
}

void Exporter::saveRule(const OpenPair& pair, const Criteria& criteria,
                        std::function<void(const core::Options&)> saved)
{
    m_lane.run([this, pair, criteria, saved = std::move(saved)](const Lane::Job& job) {
        const core::Entry& entry = pair.entry;
        const core::Options options = core::saveRule(entry.config, entry.ruleName, criteria.options,
                                                     paintedMask(pair, criteria));
        job.reply([this, saved, config = fromPath(entry.config), options] {
            saved(options);
            emit finished(tr("Saved the rule in %1").arg(config));
        });
    });
}

void Exporter::saveRules(std::vector<core::Entry> entries)
{
    m_lane.run([this, entries = std::move(entries)](const Lane::Job& job) {
        std::map<std::string, std::pair<const core::Entry*, std::vector<std::string>>> rules;
        for (const core::Entry& entry : entries) {
            auto& [example, names] =
                rules[entry.config.string() + core::shellLine(core::toArguments(entry.options))];
            example = &entry;
            names.push_back(entry.ruleName);
        }
        for (const auto& [key, rule] : rules)
            core::saveRule(rule.first->config, rule.second, rule.first->options);
        job.reply([this, count = std::ssize(entries), config = fromPath(entries.front().config)] {
            emit finished(tr("Saved the rule for %1 in %2").arg(counted(count, "pair"), config));
        });
    });
}

void Exporter::saveMask(const QString& path, const Criteria& criteria, core::Size size)
{
    save(path, [=] { core::writeFile(toPath(path), maskPng(criteria, size)); });
}

void Exporter::checkMask(const QString& path, core::Size size, std::function<void()> accept)
{
    m_lane.run([path, size, accept = std::move(accept)](const Lane::Job& job) {
        std::ignore = readMaskOfSize(toPath(path), size);
        job.reply(accept);
    });
}

void Exporter::savePicture(const QString& path, const QImage& picture)
{
    save(path, [=] { writePng(path, picture); });
}

void Exporter::copyCommand(const OpenPair& pair, const Criteria& criteria)
{
    m_lane.run([this, pair, criteria](const Lane::Job& job) {
        const auto whole = [](const QString& path) {
            const std::optional<core::GitFile> stored = core::gitFileOf(toPath(path));
            return stored ? core::GitFile{stored->commit, absolute(stored->file)}.spelt()
                          : absolute(toPath(path));
        };
        std::vector<std::string> words{"deltascope", "compare", whole(pair.paths.reference),
                                       whole(pair.paths.test)};
        std::ranges::copy(core::toArguments(portableOptions(pair, criteria)),
                          std::back_inserter(words));
        if (exists(pair.entry.config)) // Its options are spelled out, as the user left them.
            words.emplace_back("--no-config");
        job.reply([this, line = toQt(core::shellLine(words))] {
            QGuiApplication::clipboard()->setText(line);
            emit finished(tr("Copied: %1").arg(line));
        });
    });
}

void Exporter::save(const QString& path, std::function<void()> write)
{
    m_lane.run([this, path, inputs = m_inputs(), write = std::move(write)](const Lane::Job& job) {
        inputs().check(toPath(path));
        write();
        job.reply([this, path] { emit finished(tr("Saved %1").arg(path)); });
    });
}

void writePng(const QString& path, const QImage& picture)
{
    QBuffer png;
    picture.save(&png, "PNG");
    core::writeFile(toPath(path), png.data().toStdString());
}

QStringList reportFilters()
{
    QStringList filters;
    for (const core::ReportFormat& format : core::reportFormats())
        filters << toQt(format.title + " (*" + format.extension + ')');
    return filters;
}

} // namespace deltascope::ui
