#include "inspect/FileType.h"
#include "inspect/workbook/WorkbookWriter.h"

#include <QRegularExpression>

namespace countersign {
namespace {

constexpr const char* kOdsStart = R"(<?xml version="1.0" encoding="UTF-8"?>
<office:document-content office:version="1.2" xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"><office:automatic-styles>)";

constexpr const char* kOdsManifest = R"(<?xml version="1.0" encoding="UTF-8"?>
<m:manifest m:version="1.2" xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">
<m:file-entry m:full-path="/" m:version="1.2" m:media-type="application/vnd.oasis.opendocument.spreadsheet"/>
<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>)";

QByteArray odsCellStyle(const QByteArray& name, const QByteArray& kind, const QByteArray& format,
                        const QByteArray& options = {})
{
    return "<number:" + kind + "-style style:name=\"n" + name + '"' + options + '>' + format
           + "</number:" + kind + "-style><style:style style:name=\"" + name
           + "\" style:family=\"table-cell\" style:data-style-name=\"n" + name + "\"/>";
}

QByteArray odsCellStyles()
{
    const auto joined = [](const QByteArrayList& fields, const char* separator) {
        return "<number:"
               + fields.join(" number:style=\"long\"/><number:text>" + QByteArray(separator)
                             + "</number:text><number:")
               + " number:style=\"long\"/>";
    };
    const QByteArray date = joined({"year", "month", "day"}, "-");
    const QByteArray time = joined({"hours", "minutes", "seconds"}, ":");
    return odsCellStyle("date", "date", date)
           + odsCellStyle("moment", "date", date + "<number:text> </number:text>" + time)
           + odsCellStyle("time", "time", time, " number:truncate-on-overflow=\"false\"")
           + odsCellStyle("boolean", "boolean", "<number:boolean/>")
           + odsCellStyle("percentage", "percentage",
                          "<number:number number:decimal-places=\"2\" "
                          "number:min-integer-digits=\"1\"/><number:text>%</number:text>");
}

/// The attributes and content of a cell's element.
QByteArray odsCell(const PlainCell& cell)
{
    const auto typed = [](const QByteArray& style, const QByteArray& type, const QByteArray& attribute,
                          const QString& value) {
        return (style.isEmpty() ? "" : " table:style-name=\"" + style + '"') + " office:value-type=\"" + type
               + "\" office:" + attribute + "=\"" + escapedXml(value) + "\">";
    };
    if (cell.text.isEmpty())
        return ">";
    if (daysOf(cell) && cell.text.contains('-'))
        return typed(cell.text.contains(':') ? "moment" : "date", "date", "date-value",
                     QString(cell.text).replace(' ', 'T'));
    if (const QStringList parts = cell.text.split(':'); daysOf(cell) && parts.size() == 3)
        return typed("time", "time", "time-value", QString("PT%1H%2M%3S").arg(parts[0], parts[1], parts[2]));
    if (cell.kind == ValueKind::Number)
        return typed({}, "float", "value", cell.text);
    if (cell.kind == ValueKind::Percentage)
        return typed("percentage", "percentage", "value", cell.text);
    if (cell.kind == ValueKind::Boolean)
        return typed("boolean", "boolean", "boolean-value", cell.text.toLower());
    static const QRegularExpression spaceThatWouldCollapse("(?<![^ \n]) ");
    const QString text = QString::fromUtf8(escapedXml(cell.text))
                             .replace(spaceThatWouldCollapse, "<text:s/>")
                             .replace('\t', "<text:tab/>")
                             .replace('\n', "</text:p><text:p>");
    return " office:value-type=\"string\"><text:p>" + text.toUtf8() + "</text:p>";
}

class OdsWriter final : public WorkbookWriter {
public:
    void startSheet(const QString& name, const std::vector<qsizetype>& widths) override
    {
        m_body += "<table:table table:name=\"" + escapedXml(name) + "\">";
        for (const qsizetype width : widths) {
            const QByteArray style = "w" + QByteArray::number(width);
            m_body += "<table:table-column table:style-name=\"" + style + "\"/>";
            if (!m_styles.contains('"' + style + '"'))
                m_styles += "<style:style style:name=\"" + style
                            + "\" style:family=\"table-column\"><style:table-column-properties "
                              "style:column-width=\""
                            + QByteArray::number(6 * width) + "pt\"/></style:style>";
        }
        m_lastRow = 0;
    }

    void addRow(qint64 number, const std::vector<PlainCell>& cells) override
    {
        if (const qint64 gap = number - 1 - std::exchange(m_lastRow, number); gap > 0)
            m_body += "<table:table-row table:number-rows-repeated=\"" + QByteArray::number(gap)
                      + "\"><table:table-cell/></table:table-row>";
        m_body += "<table:table-row>";
        for (const PlainCell& cell : cells)
            m_body += "<table:table-cell" + odsCell(cell) + "</table:table-cell>";
        m_body += "</table:table-row>";
    }

    void endSheet() override { m_body += "</table:table>"; }

    std::vector<std::pair<QByteArray, QByteArray>> finish() override
    {
        m_body.prepend(kOdsStart + m_styles + "</office:automatic-styles><office:body><office:spreadsheet>");
        m_body.append("</office:spreadsheet></office:body></office:document-content>");
        return {{"mimetype", kOds}, {"META-INF/manifest.xml", kOdsManifest}, {"content.xml", m_body}};
    }

private:
    QByteArray m_styles = odsCellStyles();
    QByteArray m_body;
    qint64 m_lastRow = 0;
};

} // namespace

std::unique_ptr<WorkbookWriter> makeOdsWriter()
{
    return std::make_unique<OdsWriter>();
}

} // namespace countersign
