#pragma once

#include "core/report/wording.h"

#include <QPainter>
#include <QPdfWriter>

namespace deltascope::ui {

/// Lays plain text, tables and pictures down A4 pages. Lengths are in points.
class PdfPages {
public:
    struct Style {
        double size = 9;
        bool bold = false;
        QColor colour{0x1b, 0x1f, 0x24};
        bool fixedPitch = false;
        bool flushRight = false;
    };

    struct Cell {
        std::string text;
        double share = 1; ///< Of the row's width.
        Style style{};
    };

    /// `footer` stands on every page, beside its number. The document ends with this object.
    PdfPages(QIODevice& device, const QString& title, QString footer);

    [[nodiscard]] double width() const { return m_writer.width(); }
    [[nodiscard]] QPainter& painter() { return m_painter; }

    void newPage();
    [[nodiscard]] double roomLeft() const;
    /// Turns the page unless there is this much room left. Returns whether it did.
    bool keepRoom(double height);
    /// Takes a box of the page's width, on the next page if need be.
    [[nodiscard]] QRectF take(double height);
    void skip(double height) { m_y += height; }

    /// Cells side by side, each wrapped to its width.
    void row(const std::vector<Cell>& cells, bool ruled = false);
    /// An empty text takes no room.
    void text(const std::string& text, const Style& style)
    {
        if (!text.empty())
            row({{text, 1, style}});
    }
    /// One line within the box, for labels in drawings.
    void label(const QRectF& box, const std::string& text, const Style& style);

    static constexpr QColor dim{0x5d, 0x67, 0x73};
    static constexpr QColor line{0xd0, 0xd5, 0xdb};

private:
    void drawFooter();

    QPdfWriter m_writer;
    QPainter m_painter;
    QString m_footer;
    double m_y = 0;
    int m_page = 1;
};

} // namespace deltascope::ui
