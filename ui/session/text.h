#pragma once

#include "core/base/text.h"

#include <QFile>
#include <QString>

#include <filesystem>

namespace deltascope::ui {

[[nodiscard]] inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

[[nodiscard]] inline std::filesystem::path toPath(const QString& path)
{
    return QFile::encodeName(path).toStdString();
}

[[nodiscard]] inline QString fromPath(const std::filesystem::path& path)
{
    return QFile::decodeName(path.c_str());
}

[[nodiscard]] inline QString figure(double value)
{
    return toQt(core::figureText(value));
}

[[nodiscard]] QString counted(const auto&... countAndNoun)
{
    return toQt(core::countText(countAndNoun...));
}

/// Qt guesses whether a tool tip is markup, so users' text goes through here.
[[nodiscard]] inline QString plainToolTip(const QString& text)
{
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

/// For menus and buttons, where & marks a shortcut.
[[nodiscard]] inline QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

} // namespace deltascope::ui
