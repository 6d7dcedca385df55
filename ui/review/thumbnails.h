#pragma once

#include "core/model/result.h"
#include "ui/session/lane.h"

#include <QCache>
#include <QImage>

#include <deque>

namespace deltascope::ui {

/// Small pictures of results, made in the background for the rows that are painted.
class Thumbnails final : public QObject {
    Q_OBJECT
public:
    static constexpr QSize size{72, 46};

    /// Null until it is ready, and for a pair that cannot be read.
    [[nodiscard]] QImage of(const core::PairResult& result);
    [[nodiscard]] bool busy() const { return m_making.has_value(); }

signals:
    void ready();

private:
    void makeNext();

    QCache<QString, QImage> m_made{2000};
    std::deque<std::pair<QString, core::PairResult>> m_wanted; ///< The newest first.
    std::optional<QString> m_making;
    Lane m_lane{Lane::Policy::Coalesce};
};

} // namespace deltascope::ui
