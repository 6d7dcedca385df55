#include "ui/style/theme.h"

#include "ui/style/icons.h"

#include <QApplication>
#include <QFile>
#include <QProxyStyle>
#include <QSettings>
#include <QToolTip>

namespace deltascope::ui {
namespace {

struct RoleColours {
    QPalette::ColorRole role;
    QRgb light;
    QRgb dark;
};

constexpr auto roleColours = std::to_array<RoleColours>({
    {QPalette::Window, 0xf4f5f7, 0x20232a},
    {QPalette::WindowText, 0x1c2027, 0xe6e8ec},
    {QPalette::Base, 0xffffff, 0x181a20},
    {QPalette::AlternateBase, 0xf6f7f9, 0x1d2026},
    {QPalette::Text, 0x1c2027, 0xe6e8ec},
    {QPalette::PlaceholderText, 0x666e7b, 0x98a0ad},
    {QPalette::Button, 0xffffff, 0x2a2e36},
    {QPalette::ButtonText, 0x1c2027, 0xe6e8ec},
    {QPalette::Light, 0xffffff, 0x3b404b},
    {QPalette::Midlight, 0xe4e7ec, 0x343944},
    {QPalette::Mid, 0xcfd3da, 0x3b404b},
    {QPalette::Dark, 0xd9dce2, 0x2a2d34},
    {QPalette::Highlight, 0x2563eb, 0x3b74e6},
    {QPalette::HighlightedText, 0xffffff, 0xffffff},
    {QPalette::Link, 0x1d4ed8, 0x7fb0ff},
    {QPalette::ToolTipBase, 0xffffff, 0x2d313a},
    {QPalette::ToolTipText, 0x1c2027, 0xe6e8ec},
});

/// Fusion, with our glyphs in place of pictures that are black in any theme and that take longer to
/// load than a panel takes to build.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    [[nodiscard]] QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                                     const QWidget* widget) const override
    {
        switch (which) {
        case SP_ToolBarHorizontalExtensionButton:
        case SP_ToolBarVerticalExtensionButton:
        case SP_TitleBarNormalButton:
            return icon(Glyph::Next);
        case SP_TitleBarCloseButton:
            return icon(Glyph::Close);
        default:
            return QProxyStyle::standardIcon(which, option, widget);
        }
    }
};

} // namespace

void applyTheme(Theme theme)
{
    applyColoursAndFont(theme);
    applyStyleSheet();
}

void applyColoursAndFont(Theme theme)
{
    QPalette palette;
    for (const auto& [role, light, dark] : roleColours)
        palette.setColor(role, QColor(theme == Theme::Dark ? dark : light));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role,
                         QColor(theme == Theme::Dark ? 0x666d79 : 0xa2a8b3));

    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new Style);
        // Text shaping, which only kerns Latin text, takes a tenth of the start-up time. Scripts
        // that cannot be read without it still get it.
        QFont font = QApplication::font();
        font.setStyleStrategy(QFont::PreferNoShaping);
        QApplication::setFont(font);
    }
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void applyStyleSheet()
{
    QFile sheet(":/style.qss");
    sheet.open(QFile::ReadOnly);
    qApp->setStyleSheet(
        QString::fromUtf8(sheet.readAll())
            .replace("@secondary", QApplication::palette().placeholderText().color().name())
            .replace("@failure", verdictColour(core::Verdict::Fail).name()));
}

Theme currentTheme()
{
    return QApplication::palette().window().color().lightness() < 128 ? Theme::Dark : Theme::Light;
}

Theme preferredTheme()
{
    const QVariant chosen = QSettings().value("darkTheme");
    if (!chosen.isValid())
        return currentTheme();
    return chosen.toBool() ? Theme::Dark : Theme::Light;
}

void rememberTheme(Theme theme)
{
    QSettings().setValue("darkTheme", theme == Theme::Dark);
}

QColor verdictColour(core::Verdict verdict, Theme theme)
{
    const bool dark = theme == Theme::Dark;
    switch (verdict) {
    case core::Verdict::Pass:
        return {dark ? 0x53c585U : 0x17753fU};
    case core::Verdict::Fail:
        return {dark ? 0xff7b83U : 0xc22532U};
    case core::Verdict::New:
        return {dark ? 0x6ea4ffU : 0x1f63d6U};
    case core::Verdict::Missing:
        return {dark ? 0xe8b04aU : 0x9a6100U};
    case core::Verdict::Error:
        break;
    }
    return {dark ? 0xc692f7U : 0x8435c9U};
}

QFont figureFont()
{
    QFont font = QApplication::font();
    font.setFamily("monospace");
    font.setStyleHint(QFont::Monospace);
    return font;
}

} // namespace deltascope::ui
