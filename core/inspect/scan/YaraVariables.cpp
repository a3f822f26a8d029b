#include "inspect/scan/YaraVariables.h"

namespace countersign {
namespace {

std::optional<QByteArray> yaraFileTypeOf(QByteArrayView firstBytes)
{
    static const QMap<QByteArray, QByteArray> types{
        {"MZ", "EXE"},    {"\177ELF", "ELF"}, {"PK\3\4", "ZIP"},  {"%PDF", "PDF"},
        {"{\\rt", "RTF"}, {"GIF8", "GIF"},    {"\x89PNG", "PNG"}, {"\xff\xd8\xff", "JPEG"}};
    for (const auto& [signature, type] : types.asKeyValueRange()) {
        if (firstBytes.startsWith(signature))
            return type;
    }
    return std::nullopt;
}

} // namespace

YaraVariables yaraVariablesOf(const QString& path, QByteArrayView firstBytes)
{
    const QString name = QString(path).replace('\\', '/').section('/', -1);
    const qsizetype dot = name.lastIndexOf('.');
    const auto ifNamed
        = [&](const QString& value) { return path.isEmpty() ? std::nullopt : std::optional(value.toUtf8()); };
    return {{"filename", ifNamed(name)},
            {"filepath", ifNamed(path)},
            {"extension", ifNamed(dot < 0 ? QString() : name.mid(dot).toLower())},
            {"filetype", yaraFileTypeOf(firstBytes)},
            {"owner", std::nullopt}};
}

} // namespace countersign
