#include "inspect/FileType.h"

#include "base/Limits.h"

#include <QFileInfo>
#include <QMap>
#include <QRegularExpression>
#include <QStringEncoder>

#include <magic.h>

#include <memory>

namespace countersign {

Result<bool> isEncryptedOfficeFile(const Source& file)
{
    if (TRY(file.read(0, 4)) != "\xD0\xCF\x11\xE0")
        return false;
    // The container's directory names this stream, in an entry that never straddles a sector.
    const QByteArray stream = QStringEncoder(QStringConverter::Utf16LE)(u"EncryptedPackage");
    for (qint64 offset = 0; offset < file.size; offset += kChunkBytes) {
        if (TRY(file.read(offset, kChunkBytes)).contains(stream))
            return true;
    }
    return false;
}

QString sniffType(const QByteArray& start)
{
    const std::unique_ptr<magic_set, void (*)(magic_set*)> magic(magic_open(MAGIC_MIME_TYPE), magic_close);
    const bool loaded = magic && magic_load(magic.get(), "/usr/share/misc/magic") == 0;
    const char* type
        = loaded ? magic_buffer(magic.get(), start.constData(), static_cast<size_t>(start.size())) : nullptr;
    return type ? type : "application/octet-stream";
}

QString richerTextType(const QByteArray& start)
{
    const QByteArray opening = start.left(4 * kKiB).trimmed();
    // libmagic would also take a table headed "ID;Price" for one of these macro sheets.
    if (opening.startsWith("ID;")
        && QString::fromUtf8(start).contains(QRegularExpression("[\r\n](C;[XYKE]|NN;N)")))
        return "application/x-sylk";
    const QByteArrayList signs{"<", "{", "[", "#!", "%PDF", "%!"};
    if (std::ranges::none_of(signs, [&](const QByteArray& sign) { return opening.startsWith(sign); }))
        return {};
    const QString type = sniffType(start);
    return type == kPlainText || isTableType(type) ? QString() : type;
}

QString typeByName(const QString& name)
{
    static const QMap<QString, QString> types{{"xlsx", kXlsx},      {"xlsm", kXlsm},     {"csv", kCsv},
                                              {"tsv", kTsv},        {"tab", kTsv},       {"txt", kPlainText},
                                              {"text", kPlainText}, {"log", kPlainText}, {"dat", kPlainText},
                                              {"", kPlainText}};
    return types.value(QFileInfo(name).suffix().toLower());
}

bool isTableType(const QString& type)
{
    return type == kCsv || type == kTsv;
}

} // namespace countersign
