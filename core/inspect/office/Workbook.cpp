#include "inspect/office/Workbook.h"

#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/RecordReader.h"

#include <QRegularExpression>

namespace countersign {
namespace {

constexpr qint64 kMaxSheets = 1000;

class StringsVisitor : public XmlVisitor {
public:
    std::vector<SharedString> strings;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        if (element == "si")
            strings.emplace_back();
        else if (element == "rPh")
            m_isPhonetic = true;
        else if (!strings.empty() && fadesRun(element, attributes))
            strings.back().hasFadedRun = true;
    }

    void end(std::string_view element, std::string_view text) override
    {
        if (element == "rPh")
            m_isPhonetic = false;
        else if (element == "t" && !m_isPhonetic && !strings.empty())
            strings.back().text += unescapeCellText(text);
    }

private:
    bool m_isPhonetic = false;
};

Result<> listSheets(Workbook& book)
{
    const Package& package = book.package;
    TRY(forEachElement(
        package.zip, package.mainPart, [&](std::string_view element, const XmlAttributes& attributes) {
            if (element == "workbookPr" && attributes.isTrue("date1904"))
                book.countsFrom1904 = true;
            if (element != "sheet" || std::ssize(book.sheets) > kMaxSheets)
                return;
            const Relationship* link
                = package.find(package.mainPart, &Relationship::id, attributes.text("id"));
            const bool hasCells = link && !link->isExternal
                                  && (link->kind == "worksheet" || link->kind.endsWith("Macrosheet"));
            const std::string_view state = attributes["state"];
            book.sheets.push_back({attributes.text("name"), hasCells ? link->target : QString(),
                                   !state.empty() && state != "visible"});
        }));
    if (std::ssize(book.sheets) > kMaxSheets)
        return fail(ErrorCode::LimitOutput,
                    QString("It has more than the limit of %1.").arg(counted(kMaxSheets, "sheet")));
    return {};
}

} // namespace

Result<std::optional<Workbook>> Workbook::open(const Source& source)
{
    if (TRY(source.read(0, 4)) != "PK\3\4")
        return std::nullopt;
    Workbook book{TRY(Package::open(source))};
    const Package& package = book.package;
    if (package.mainContentType.endsWith("spreadsheetml.sheet.main+xml"))
        book.mediaType = kXlsx;
    else if (package.mainContentType.endsWith("ms-excel.sheet.macroEnabled.main+xml"))
        book.mediaType = kXlsm;
    else
        return std::nullopt;

    TRY(listSheets(book));
    // Some programs name these two parts and then leave them out.
    if (const Relationship* link = package.find(package.mainPart, &Relationship::kind, "styles");
        link && package.zip.has(link->target))
        book.styles = TRY(CellStyles::read(package.zip, link->target));
    if (const Relationship* link = package.find(package.mainPart, &Relationship::kind, "sharedStrings");
        link && package.zip.has(link->target)) {
        StringsVisitor visitor;
        TRY(readXml(package.zip, link->target, visitor));
        book.strings = std::move(visitor.strings);
    }
    return book;
}

std::string unescapeCellText(std::string_view text)
{
    if (text.find("_x") == std::string_view::npos && text.find('\r') == std::string_view::npos)
        return std::string(text);
    static const QRegularExpression escape("_x([0-9A-Fa-f]{4})_");
    const QString written = toQString(text);
    QString plain;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(written)) {
        plain += written.sliced(copied, match.capturedStart() - copied)
                 + QChar(match.captured(1).toUShort(nullptr, 16));
        copied = match.capturedEnd();
    }
    return plain.append(written.sliced(copied)).replace("\r\n", "\n").replace('\r', '\n').toStdString();
}

} // namespace countersign
