#pragma once

#include "core/model/result.h"
#include "core/report/report.h"
#include "core/suite/output_guard.h"
#include "ui/session/criteria.h"
#include "ui/session/lane.h"
#include "ui/session/pair_loader.h"

#include <QImage>

namespace deltascope::ui {

/// Writes what the user asks for in the background, in order, and finishes before it is destroyed.
class Exporter final : public QObject {
    Q_OBJECT
public:
    /// Gives the files that the window reads. It is called on the GUI thread, and what it returns
    /// is run in the background.
    using Inputs = std::function<std::function<core::OutputGuard()>()>;

    /// Nothing is ever saved over one of the inputs.
    explicit Exporter(Inputs inputs);

    /// A pair of traces as the user looks at it, which a report then shows first.
    struct Viewed {
        OpenPair pair;
        core::TraceView view;
    };

    /// In the format that the extension names.
    void saveReport(const QString& path, const OpenPair& pair, const Criteria& criteria,
                    std::optional<core::TraceView> view = {});
    void saveReport(const QString& path, std::vector<core::PairResult> results,
                    const core::RunInfo& info, std::optional<Viewed> viewed = {});
    /// Makes the criteria the pair's rule in its deltascope.toml, and passes on the options as
    /// saved.
    void saveRule(const OpenPair& pair, const Criteria& criteria,
                  std::function<void(const core::Options&)> saved);
    /// Makes each entry's options its rule. Entries with the same options share one rule.
    void saveRules(std::vector<core::Entry> entries);

    void saveMask(const QString& path, const Criteria& criteria, core::Size size);
    /// Calls `accept` if the file is a mask of this size, so that a wrong one changes nothing.
    void checkMask(const QString& path, core::Size size, std::function<void()> accept);
    void savePicture(const QString& path, const QImage& picture);
    /// Puts the command line that gives the same result on the clipboard.
    void copyCommand(const OpenPair& pair, const Criteria& criteria);

    [[nodiscard]] bool busy() const { return m_lane.busy(); }

signals:
    void finished(const QString& message);
    void failed(const QString& message);
    void busyChanged();

private:
    void save(const QString& path, std::function<void()> write);

    Inputs m_inputs;
    Lane m_lane{Lane::Policy::Queue};
};

/// Throws core::Error.
void writePng(const QString& path, const QImage& picture);

/// For a file dialog.
[[nodiscard]] QStringList reportFilters();

/// The bytes of the sign-off document. It needs a QGuiApplication, and is safe on any thread.
core::RenderReport pdfReport;

} // namespace deltascope::ui
