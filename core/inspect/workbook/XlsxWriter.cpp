#include "inspect/FileType.h"
#include "inspect/table/Layout.h"
#include "inspect/workbook/WorkbookWriter.h"

#include <QDate>
#include <QRegularExpression>

namespace countersign {
namespace {

constexpr const char* kXmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr const char* kSheetNamespace
    = " xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"";
constexpr const char* kRelationshipKinds
    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

enum class XlsxStyle : std::uint8_t { General, Percentage, Date, DateAndTime, Elapsed, QuotedText };
constexpr const char* kXlsxStyles = R"(><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="6"><xf/><xf numFmtId="10" applyNumberFormat="1"/><xf numFmtId="164" applyNumberFormat="1"/>
<xf numFmtId="165" applyNumberFormat="1"/><xf numFmtId="46" applyNumberFormat="1"/>
<xf numFmtId="49" applyNumberFormat="1" quotePrefix="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)";

QByteArray relationshipsPart(const QByteArray& links)
{
    return kXmlDeclaration
           + ("<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">" + links
              + "</Relationships>");
}

QByteArray relationshipTo(const QByteArray& id, const char* kind, const QByteArray& target)
{
    return "<Relationship Id=\"" + id + "\" Type=\"" + kRelationshipKinds + '/' + kind + "\" Target=\""
           + target + "\"/>";
}

QByteArray contentTypeOf(const QByteArray& part, const QByteArray& type)
{
    return "<Override PartName=\"/xl/" + part + "\" ContentType=\"application/vnd." + type + "+xml\"/>";
}

/// The attributes and content of a cell's element.
QByteArray xlsxCell(const PlainCell& cell)
{
    const auto styled
        = [](XlsxStyle style) { return " s=\"" + QByteArray::number(static_cast<int>(style)) + '"'; };
    if (const auto days = daysOf(cell)) {
        const XlsxStyle style = !cell.text.contains('-')  ? XlsxStyle::Elapsed
                                : cell.text.contains(':') ? XlsxStyle::DateAndTime
                                                          : XlsxStyle::Date;
        return styled(style) + "><v>" + QByteArray::number(*days, 'g', 16) + "</v>";
    }
    if (cell.kind == ValueKind::Number || cell.kind == ValueKind::Percentage)
        return (cell.kind == ValueKind::Number ? "" : styled(XlsxStyle::Percentage)) + "><v>"
               + escapedXml(cell.text) + "</v>";
    if (cell.kind == ValueKind::Boolean)
        return cell.text == "TRUE" ? " t=\"b\"><v>1</v>" : " t=\"b\"><v>0</v>";
    // The prefix keeps it text even after someone edits the cell.
    static const QRegularExpression escape("_(?=x[0-9A-Fa-f]{4}_)");
    return (QStringView(u"=+-@").contains(cell.text.front()) ? styled(XlsxStyle::QuotedText) : "")
           + " t=\"inlineStr\"><is><t xml:space=\"preserve\">"
           + escapedXml(QString(cell.text).replace(escape, "_x005F_")) + "</t></is>";
}

class XlsxWriter final : public WorkbookWriter {
public:
    explicit XlsxWriter(bool isXlsm)
        : m_types(
              contentTypeOf("workbook.xml", isXlsm ? "ms-excel.sheet.macroEnabled.main"
                                                   : "openxmlformats-officedocument.spreadsheetml.sheet.main")
              + contentTypeOf("styles.xml", "openxmlformats-officedocument.spreadsheetml.styles"))
    {
    }

    void startSheet(const QString& name, const std::vector<qsizetype>& widths) override
    {
        const QByteArray number = QByteArray::number(std::ssize(m_parts) + 1);
        const QByteArray part = "worksheets/sheet" + number + ".xml";
        m_list += "<sheet name=\"" + escapedXml(name) + "\" sheetId=\"" + number + "\" r:id=\"s" + number
                  + "\"/>";
        m_links += relationshipTo('s' + number, "worksheet", part);
        m_types += contentTypeOf(part, "openxmlformats-officedocument.spreadsheetml.worksheet");

        QByteArray columns;
        for (size_t column = 0; column < widths.size(); ++column)
            columns += QString(R"(<col min="%1" max="%1" width="%2" customWidth="1"/>)")
                           .arg(column + 1)
                           .arg(widths[column])
                           .toUtf8();
        m_parts.emplace_back("xl/" + part, kXmlDeclaration + ("<worksheet" + QByteArray(kSheetNamespace))
                                               + '>' + (widths.empty() ? "" : "<cols>" + columns + "</cols>")
                                               + "<sheetData>");
    }

    void addRow(qint64 number, const std::vector<PlainCell>& cells) override
    {
        QByteArray& xml = m_parts.back().second;
        const QByteArray row = QByteArray::number(number);
        xml += "<row r=\"" + row + "\">";
        for (size_t column = 0; column < cells.size(); ++column) {
            if (!cells[column].text.isEmpty())
                xml += "<c r=\"" + columnLetters(column).toLatin1() + row + '"' + xlsxCell(cells[column])
                       + "</c>";
        }
        xml += "</row>";
    }

    void endSheet() override { m_parts.back().second += "</sheetData></worksheet>"; }

    std::vector<std::pair<QByteArray, QByteArray>> finish() override
    {
        const QByteArray start = kXmlDeclaration;
        m_parts.insert(
            m_parts.begin(),
            {{"[Content_Types].xml",
              start
                  + "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\"><Default "
                    "Extension=\"rels\" "
                    "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                  + m_types + "</Types>"},
             {"_rels/.rels", relationshipsPart(relationshipTo("book", "officeDocument", "xl/workbook.xml"))},
             {"xl/workbook.xml", start + "<workbook" + kSheetNamespace + " xmlns:r=\"" + kRelationshipKinds
                                     + "\"><sheets>" + m_list + "</sheets></workbook>"},
             {"xl/_rels/workbook.xml.rels",
              relationshipsPart(m_links + relationshipTo("styles", "styles", "styles.xml"))},
             {"xl/styles.xml", start + "<styleSheet" + kSheetNamespace + kXlsxStyles}});
        return std::move(m_parts);
    }

private:
    std::vector<std::pair<QByteArray, QByteArray>> m_parts;
    QByteArray m_list;
    QByteArray m_links;
    QByteArray m_types;
};

} // namespace

std::unique_ptr<WorkbookWriter> makeXlsxWriter(const QString& mediaType)
{
    return std::make_unique<XlsxWriter>(mediaType == kXlsm);
}

} // namespace countersign
