#include "inspect/FileType.h"

#include "base/Limits.h"
#include "inspect/Formats.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <magic.h>

#include <memory>

namespace countersign {
namespace {

using namespace std::string_view_literals;

bool hasBytesAt(const QByteArray& bytes, qsizetype offset, std::string_view signature)
{
    return bytes.size() > offset
           && QByteArrayView(bytes).sliced(offset).startsWith(QByteArrayView(signature));
}

QString typeOfShebang(const QByteArray& line)
{
    if (line.contains("python"))
        return typeByName(".py");
    if (line.contains("node"))
        return typeByName(".js");
    return line.contains("sh") ? typeByName(".sh") : kOtherScript;
}

QString typeOfMarkup(const QByteArray& start, const QString& namedType)
{
    // What may come before the first element: a declaration, comments and a document type.
    static const QRegularExpression firstElement(
        R"(\A(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]++|\[.*?\])*+>)*+<([\w:.-]+)[\s/>])",
        QRegularExpression::DotMatchesEverythingOption | QRegularExpression::CaseInsensitiveOption);
    static const QStringList ofPages
        = QString("html head body title meta link style script iframe table div p "
                  "a img h1 h2 h3 ul ol pre form")
              .split(' ');
    const QString name = firstElement.match(QString::fromUtf8(start)).captured(1).toLower();
    if (name == "svg" || name.endsWith(":svg"))
        return kSvg;
    // Data has elements called "table" and "form" too.
    if (namedType == kXml && name != "html")
        return kXml;
    const QString type = ofPages.contains(name) ? kHtml : sniffType(start);
    return type == "text/xml" ? kXml : type;
}

/// Of text that begins with a bracket or a percent sign, as logs, settings and TeX do too.
QString typeOfBracketed(const QByteArray& start, const QByteArray& opening)
{
    if (opening.startsWith("{\\rt")) // Word asks for no more.
        return kRtf;
    const QString type = sniffType(start);
    return type.startsWith("text/") || type.endsWith("-ini") ? kPlainText : type;
}

/// The formats that have no signature, and are known by a name and a beginning that suits it.
bool beginsAsNamed(const QByteArray& start, const QString& namedType)
{
    static const QRegularExpression header(R"(\A(From |[!-9;-~]+:))");
    if (namedType == kMail)
        return QString::fromLatin1(start.left(kKiB)).contains(header);
    if (namedType == kWebForm)
        return start.startsWith("--")
               || std::ranges::all_of(start, [](char c) { return c > ' ' && c <= '~'; });
    if (namedType == kNotebook || namedType == kToolCall)
        return start.left(kKiB).trimmed().startsWith('{') || start.startsWith("\xEF\xBB\xBF{");
    // Viewers look this far for a PDF's header.
    return namedType == kPdf && start.left(kKiB).contains("%PDF-");
}

} // namespace

QString typeBySignature(const QByteArray& start, const QString& name)
{
    for (const Format& format : formats()) {
        for (const Format::Signature& signature : format.signatures) {
            if (hasBytesAt(start, signature.offset, signature.bytes))
                return format.type;
        }
    }
    const QString named = typeByName(name);
    return beginsAsNamed(start, named) ? named : QString();
}

QString sniffType(const QByteArray& start)
{
    static const auto magic = [] {
        std::unique_ptr<magic_set, void (*)(magic_set*)> loaded(magic_open(MAGIC_MIME_TYPE), magic_close);
        if (loaded && magic_load(loaded.get(), "/usr/share/misc/magic") != 0)
            loaded.reset();
        return loaded;
    }();
    const char* type
        = magic ? magic_buffer(magic.get(), start.constData(), static_cast<size_t>(start.size())) : nullptr;
    return type ? type : kOctetStream;
}

QString typeOfText(const QByteArray& start, const QString& namedType)
{
    const QByteArray opening = start.left(4 * kKiB).trimmed();
    if (opening.startsWith("#!"))
        return isScriptType(namedType) ? namedType : typeOfShebang(opening.left(opening.indexOf('\n')));
    // libmagic would also take a table headed "ID;Price" for one of these macro sheets.
    if (opening.startsWith("ID;")
        && QString::fromUtf8(start).contains(QRegularExpression("[\r\n](C;[XYKE]|NN;N)")))
        return "application/x-sylk";
    if (namedType == kMarkdown || namedType == kHtml || namedType == kPatch || isScriptType(namedType))
        return namedType;
    if (opening.startsWith("diff --git "))
        return kPatch;

    // libmagic is asked only where there is a sign. It would take a table of code snippets for a program.
    QString type = kPlainText;
    if (opening.startsWith('<'))
        type = typeOfMarkup(start, namedType);
    else if (opening.startsWith('{') || opening.startsWith('[') || opening.startsWith('%'))
        type = typeOfBracketed(start, opening);
    const bool isPlain = type == kPlainText || type == kJson || type == kJsonLines || isTableType(type);
    if (isPlain && (namedType == kJson || namedType == kJsonLines))
        return namedType;
    if (type == kPdf) // Its header is not where a viewer would look.
        return kOctetStream;
    return isTableType(type) ? kPlainText : type;
}

QString typeByName(const QString& name)
{
    const QString extension = QFileInfo(name).suffix().toLower();
    const auto found = std::ranges::find_if(
        formats(), [&](const Format& format) { return format.extensions.contains(extension); });
    return found == formats().end() ? QString() : found->type;
}

bool isReadable(const QString& type)
{
    const Format* format = formatOf(type);
    return format && !format->extensions.isEmpty();
}

bool isTableType(const QString& type)
{
    return type == kCsv || type == kTsv;
}

bool isScriptType(const QString& type)
{
    const Format* format = formatOf(type);
    return format && format->readText == readScript;
}

bool isSameFamily(const QString& claimed, const QString& actual)
{
    const auto isPlain = [](const QString& type) { return type == kPlainText || isTableType(type); };
    const bool isAlsoText = QStringList{kJson, kJsonLines, kMarkdown, kXml, kPatch}.contains(actual);
    return claimed == actual || (isPlain(claimed) && isPlain(actual))
           || (claimed == kPlainText && isAlsoText);
}

bool nameSuits(const QString& name, const QString& type)
{
    if (QFileInfo(name).suffix().isEmpty())
        return true;
    // Text under a name that is not known has a finding of its own, as has content that is not known.
    const QString named = typeByName(name);
    return named.isEmpty() ? !isReadable(type) || isSameFamily(kCsv, type) : isSameFamily(named, type);
}

bool isProgram(const QByteArray& start)
{
    return std::ranges::any_of(std::array{"\x7F"
                                          "ELF"sv,
                                          "MZ"sv, "\xCF\xFA\xED\xFE"sv, "\xCE\xFA\xED\xFE"sv,
                                          "\xCA\xFE\xBA\xBE"sv, "\0asm"sv, "dex\n"sv,
                                          "L\0\0\0\x01\x14\x02\0"sv, "#!"sv},
                               [&](std::string_view signature) { return hasBytesAt(start, 0, signature); });
}

bool isFinderLeftover(const QByteArray& start)
{
    return hasBytesAt(start, 0, "\0\5\x16\7"sv) || hasBytesAt(start, 0, "\0\0\0\1Bud1"sv);
}

} // namespace countersign
