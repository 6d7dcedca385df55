#include "tests/ui/window_driver.h"

#include "core/image/write/write_image.h"
#include "tests/support/backend.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QSettings>
#include <QTextDocumentFragment>
#include <QTreeWidget>
#include <QWindow>

namespace deltascope::testing {

void WindowDriver::initMain()
{
    static const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, QFile::encodeName(home.path()));
    if (qEnvironmentVariableIsEmpty("DISPLAY") || !whyNoDevice().empty())
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QCoreApplication::setOrganizationName("deltascope");

    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

void WindowDriver::initTestCase()
{
    if (const std::string reason = whyNoDevice(); !reason.empty())
        QSKIP(reason.c_str());
    if (onCuda() && !ui::openGlAvailable())
        QSKIP("CUDA-GL interop needs a display with OpenGL");
    ui::applyTheme(ui::Theme::Dark);
}

void WindowDriver::init()
{
    QSettings().clear();
    m_folder.emplace();
    start();
}

void WindowDriver::cleanup()
{
    stop();
}

ui::WindowOptions WindowDriver::defaultOptions()
{
    const bool openGl = onCuda() || qgetenv("DELTASCOPE_TEST_PRESENTER") == "gl";
    return {openGl ? ui::PresenterKind::OpenGl : ui::PresenterKind::Raster,
            onCuda() ? core::Backend::Auto : core::Backend::Cpu};
}

void WindowDriver::start(const ui::WindowOptions& options)
{
    m_window = std::make_unique<ui::MainWindow>(options);
    m_window->resize(1280, 720);
    m_window->showWithPicture();
    QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
    m_window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    settle();
}

void WindowDriver::settle()
{
    QDeadlineTimer deadline(60'000);
    for (int calm = 0; calm < 4 && !deadline.hasExpired(); calm = m_window->idle() ? calm + 1 : 0)
        QTest::qWait(1);
    QVERIFY(m_window->idle());
}

QString WindowDriver::write(const QString& name, const QByteArray& bytes)
{
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("Cannot write %s", qPrintable(name));
    return path(name);
}

QString WindowDriver::write(const QString& name, const QImage& image)
{
    ui::writePng(path(name), image);
    return path(name);
}

QByteArray WindowDriver::read(const QString& name) const
{
    QFile file(path(name));
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

QString WindowDriver::writeFloats(const QString& name, float value, const QList<float>& firstPixels)
{
    QList<float> samples(imageSize.width() * imageSize.height(), value);
    std::ranges::copy(firstPixels, samples.end() - imageSize.width()); // Rows run upwards.
    const QByteArray header =
        QString("Pf\n%1 %2\n-1.0\n").arg(imageSize.width()).arg(imageSize.height()).toLatin1();
    return write(name, header + QByteArray(reinterpret_cast<const char*>(samples.constData()),
                                           samples.size() * 4));
}

QString
WindowDriver::writeChannels(const QString& name, const std::vector<std::string>& channels,
                            const std::function<float(QPoint, const std::string&)>& sampleAt)
{
    core::Page page{"", {imageSize.width(), imageSize.height()}, {}};
    for (const std::string& channel : channels) {
        kernels::HostBuffer<float> plane(page.size);
        for (int i = 0; i < page.size.area(); ++i)
            plane.view().data[i] =
                sampleAt({i % imageSize.width(), i / imageSize.width()}, channel);
        page.groups.push_back({{channel}, core::SampleType::Float, core::Pixels(std::move(plane))});
    }
    core::writeImage(path(name).toStdString(), {"", "", {page}});
    return path(name);
}

QImage WindowDriver::flat(QSize size, QRgb colour)
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(colour);
    return image;
}

QImage WindowDriver::changed()
{
    QImage image = flat();
    QPainter(&image).fillRect(10, 20, 4, 3, QColor(140, 150, 200));
    image.setPixel(100, 60, qRgb(100, 150, 190));
    return image;
}

void WindowDriver::openUsualPair()
{
    open(write("a.png", flat()), write("b.png", changed()));
}

void WindowDriver::open(const QString& reference, const QString& test)
{
    m_window->open({reference, test});
    settle();
}

void WindowDriver::drop(const QMimeData& data, ui::Side side)
{
    const QPoint at(m_window->width() * (side == ui::Side::Reference ? 1 : 3) / 5,
                    m_window->height() / 2);
    const Qt::DropActions offered = Qt::CopyAction | Qt::MoveAction;
    QDragEnterEvent enter(at, offered, &data, Qt::LeftButton, {});
    QDragMoveEvent move(at, offered, &data, Qt::LeftButton, {});
    QDropEvent release(at, offered, &data, Qt::LeftButton, {});
    for (QDropEvent* event : std::initializer_list<QDropEvent*>{&enter, &move, &release}) {
        QCoreApplication::sendEvent(m_window->windowHandle(), event);
        QVERIFY(event->isAccepted());
        QCOMPARE(event->dropAction(), Qt::CopyAction);
    }
    settle();
}

void WindowDriver::drop(const QStringList& files, ui::Side side)
{
    QList<QUrl> urls;
    for (const QString& file : files)
        urls << QUrl::fromLocalFile(file);
    QMimeData data;
    data.setUrls(urls);
    drop(data, side);
}

void WindowDriver::press(const QKeySequence& keys)
{
    QTest::keySequence(m_window->windowHandle(), keys);
    settle();
}

void WindowDriver::click(QWidget& widget, std::optional<QPoint> at)
{
    QVERIFY(widget.isVisible());
    QTest::mouseClick(m_window->windowHandle(), Qt::LeftButton, {},
                      widget.mapTo(m_window.get(), at.value_or(widget.rect().center())));
    settle();
}

void WindowDriver::clickRow(const QString& table, int row)
{
    auto& view = find<QTreeView>(table);
    click(*view.viewport(), view.visualRect(view.model()->index(row, 1)).center());
}

void WindowDriver::type(const QString& field, const QString& text)
{
    auto& editor = find<QWidget>(field);
    editor.setFocus();
    QTest::keyClick(&editor, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&editor, Qt::Key_Backspace);
    QTest::keyClicks(&editor, text);
    settle();
}

void WindowDriver::chooseFile(const QString& file)
{
    const QPointer dialog = &find<QFileDialog>();
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(file);
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY(dialog.isNull());
    m_window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    settle();
}

QPointF WindowDriver::spot(QPointF imagePoint, std::size_t pane)
{
    return viewer().panes().at(pane).toWidget(imagePoint);
}

void WindowDriver::hover(QPointF inViewer)
{
    QTest::mouseMove(m_window->windowHandle(), viewer().mapTo(m_window.get(), inViewer).toPoint());
    settle();
}

void WindowDriver::drag(QPointF from, QPointF to, Qt::MouseButton button)
{
    const auto inWindow = [&](QPointF at) { return viewer().mapTo(m_window.get(), at).toPoint(); };
    QTest::mousePress(m_window->windowHandle(), button, {}, inWindow(from));
    for (const double share : {0.3, 0.6, 1.0})
        hover(from + (to - from) * share);
    QTest::mouseRelease(m_window->windowHandle(), button, {}, inWindow(to));
    settle();
}

void WindowDriver::wheel(QPointF inViewer, int notches)
{
    QWheelEvent event(inViewer, viewer().mapToGlobal(inViewer), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&viewer(), &event);
    settle();
}

QRgb WindowDriver::heat(const kernels::ColourMap& map, int index)
{
    const double size =
        &map == &kernels::divergingMap() ? std::abs(index - 127.5) / 127.5 : index / 255.0;
    const double under =
        0.2 * 255 + 0.62 * (0.3 * qRed(ground) + 0.59 * qGreen(ground) + 0.11 * qBlue(ground));
    const auto over = [&](int level) { return qRound(std::lerp(under, level, 0.7 + 0.3 * size)); };
    return qRgb(over(qRed(map.at(index))), over(qGreen(map.at(index))), over(qBlue(map.at(index))));
}

bool WindowDriver::alike(QRgb a, QRgb b)
{
    return std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)),
                     std::abs(qBlue(a) - qBlue(b))}) <= 1;
}

QImage WindowDriver::screen()
{
    return m_window->imageScreen().snapshot().convertToFormat(QImage::Format_RGB32);
}

QRgb WindowDriver::colourAt(QPoint pixel, std::size_t pane)
{
    const QPointF at = spot(pixel + QPointF(0.5, 0.5), pane) * viewer().devicePixelRatioF();
    return screen().pixel(qFloor(at.x()), qFloor(at.y()));
}

QString WindowDriver::text(const QString& label)
{
    const auto& found = find<QLabel>(label);
    if (!found.isVisible())
        return {};
    return found.textFormat() == Qt::RichText
               ? QTextDocumentFragment::fromHtml(found.text()).toPlainText()
               : found.text().replace(QChar::Nbsp, ' ');
}

QStringList WindowDriver::row(const QString& table, int index)
{
    const QAbstractItemModel& model = *find<QTreeView>(table).model();
    QStringList cells;
    for (int column = 0; index < model.rowCount() && column < model.columnCount(); ++column)
        cells << model.index(index, column).data().toString();
    return cells;
}

} // namespace deltascope::testing
