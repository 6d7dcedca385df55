#include "ui/session/dropped_files.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "ui/session/text.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QFileInfo>
#include <QImage>
#include <QMimeDatabase>
#include <QStandardPaths>
#include <QUrl>

namespace deltascope::ui {
namespace {

/// Chromium offers a dragged picture's own bytes as an octet stream.
QStringList pictureFormats(const QMimeData& data)
{
    QStringList formats = data.formats();
    formats.removeIf([](const QString& format) {
        return !format.startsWith("image/") && !format.startsWith("application/octet-stream");
    });
    // The clipboard may convert to any format on request, lossy ones too.
    if (const qsizetype png = formats.indexOf("image/png"); png > 0)
        formats.move(png, 0);
    return formats;
}

QByteArray pictureBytes(const QMimeData& data)
{
    for (const QString& format : pictureFormats(data)) {
        if (QByteArray bytes = data.data(format); !bytes.isEmpty())
            return bytes;
    }
    for (const QUrl& url : data.urls()) {
        if (url.scheme() == "data" && url.path().contains(";base64,"))
            return QByteArray::fromBase64(url.path().section(',', 1).toLatin1());
    }
    QBuffer png;
    if (data.hasImage())
        qvariant_cast<QImage>(data.imageData()).save(&png, "PNG");
    return png.data();
}

QStringList localFiles(const QMimeData& data)
{
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            files << url.toLocalFile();
    }
    if (files.empty()) {
        files = data.text().trimmed().split('\n');
        files.removeIf(
            [](const QString& line) { return !line.startsWith('/') || !QFileInfo::exists(line); });
    }
    return files;
}

} // namespace

bool offersFiles(const QMimeData& data)
{
    return data.hasUrls() || data.hasImage() || !pictureFormats(data).empty() ||
           !localFiles(data).empty();
}

QStringList filesIn(const QMimeData& data)
{
    if (QStringList files = localFiles(data); !files.empty())
        return files;
    if (const QByteArray bytes = pictureBytes(data); !bytes.isEmpty())
        return {keepInCache("pasted", {bytes.constData(), static_cast<std::size_t>(bytes.size())})};
    if (data.hasUrls()) {
        throw core::Error(data.urls().front().toDisplayString().toStdString(),
                          "this is only a link",
                          "Copy the picture itself and paste it, or save it first");
    }
    throw core::Error("Clipboard", "it holds neither a picture nor a file",
                      "Copy one and paste again");
}

QString keepInCache(const QString& kind, std::string_view bytes)
{
    const QByteArray content =
        QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
    const QString path =
        QString("%1/%2-%3.%4")
            .arg(QStandardPaths::writableLocation(QStandardPaths::CacheLocation), kind,
                 QCryptographicHash::hash(content, QCryptographicHash::Sha256).toHex().left(12),
                 QMimeDatabase().mimeTypeForData(content).preferredSuffix());
    if (!QFileInfo::exists(path))
        core::writeFile(toPath(path), bytes);
    return path;
}

} // namespace deltascope::ui
