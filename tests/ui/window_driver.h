#pragma once

#include "ui/window/image_screen.h"
#include "ui/window/main_window.h"

#include <QMimeData>
#include <QTemporaryDir>
#include <QTest>

namespace deltascope::testing {

/// The base of window tests. Each test gets a fresh window and folder, and works on them with the
/// events that a user's mouse and keyboard would cause. Every action waits until the window is
/// idle.
class WindowDriver : public QObject {
    Q_OBJECT
public:
    /// Called by QTEST_MAIN before the application exists.
    static void initMain();

protected:
    static constexpr QSize imageSize{120, 80};
    static constexpr QRgb ground = qRgb(100, 150, 200);

    /// By DELTASCOPE_TEST_PRESENTER and DELTASCOPE_TEST_BACKEND.
    [[nodiscard]] static ui::WindowOptions defaultOptions();
    void start(const ui::WindowOptions& options = defaultOptions());
    void stop() { m_window.reset(); }
    void settle();

    [[nodiscard]] ui::MainWindow& window() { return *m_window; }
    [[nodiscard]] ui::ImageViewer& viewer() { return m_window->imageScreen().viewer(); }
    [[nodiscard]] const core::PairResult& result()
    {
        return m_window->imageScreen().controller().outcome().result;
    }

    [[nodiscard]] QString path(const QString& name) const { return m_folder->filePath(name); }
    QString write(const QString& name, const QByteArray& bytes);
    QString write(const QString& name, const QImage& image);
    [[nodiscard]] QByteArray read(const QString& name) const;
    /// A PFM file of one grey value, but for the given pixels of its top row.
    QString writeFloats(const QString& name, float value, const QList<float>& firstPixels = {});

    [[nodiscard]] static QImage flat(QSize size = imageSize, QRgb colour = ground);
    /// `ground`, with R up by 40 in the 4 by 3 box at (10, 20), and B down by 10 at (100, 60).
    [[nodiscard]] static QImage changed();
    /// An OpenEXR file of the usual size with these channels, whose samples `sampleAt` gives.
    QString writeChannels(const QString& name, const std::vector<std::string>& channels,
                          const std::function<float(QPoint, const std::string&)>& sampleAt);
    /// Opens flat() and changed().
    void openUsualPair();
    void open(const QString& reference, const QString& test);

    void drop(const QMimeData& data, ui::Side side = ui::Side::Reference);
    void drop(const QStringList& files, ui::Side side = ui::Side::Reference);
    void press(const QKeySequence& keys);
    void click(QWidget& widget, std::optional<QPoint> at = {});
    void clickRow(const QString& table, int row);
    /// Replaces the text of a field, key by key.
    void type(const QString& field, const QString& text);
    /// Answers the file dialog that is open.
    void chooseFile(const QString& file);

    /// Where an image point is in the viewer.
    [[nodiscard]] QPointF spot(QPointF imagePoint, std::size_t pane = 0);
    void hover(QPointF inViewer);
    void drag(QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton);
    void wheel(QPointF inViewer, int notches);

    /// What an entry of a colour map looks like over `ground`, where few pixels differ.
    [[nodiscard]] static QRgb heat(const kernels::ColourMap& map, int index);
    /// Equal but for rounding.
    [[nodiscard]] static bool alike(QRgb a, QRgb b);

    /// What the presenter has on the screen.
    [[nodiscard]] QImage screen();
    [[nodiscard]] QRgb colourAt(QPoint pixel, std::size_t pane = 0);

    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name = {})
    {
        auto* found = m_window->findChild<Widget*>(name);
        if (!found)
            qFatal("The window has no %s named %s", Widget::staticMetaObject.className(),
                   qPrintable(name));
        return *found;
    }
    /// Without the markup of its links. Empty if the label is not visible.
    [[nodiscard]] QString text(const QString& label);
    [[nodiscard]] QStringList row(const QString& table, int index);

private slots:
    void initTestCase();
    void init();
    void cleanup();

private:
    std::optional<QTemporaryDir> m_folder;
    std::unique_ptr<ui::MainWindow> m_window;
};

} // namespace deltascope::testing
