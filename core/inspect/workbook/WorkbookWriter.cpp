#include "inspect/workbook/WorkbookWriter.h"

#include <QDate>
#include <QRegularExpression>

namespace countersign {

std::optional<double> daysOf(const PlainCell& cell)
{
    static const QRegularExpression form(R"(\A(\d{4}-\d\d-\d\d)? ?(?:(\d+):(\d\d):(\d\d))?\z)");
    if (cell.kind != ValueKind::Date && cell.kind != ValueKind::Elapsed)
        return std::nullopt;
    const QRegularExpressionMatch parts = form.match(cell.text);
    const QDate date = QDate::fromString(parts.captured(1), Qt::ISODate);
    // Spreadsheets disagree about the days before March 1900, so those are kept as text.
    if (!parts.hasMatch() || (parts.hasCaptured(1) && (!date.isValid() || date < QDate(1900, 3, 1))))
        return std::nullopt;
    const double seconds = (parts.captured(2).toDouble() * 60 + parts.captured(3).toDouble()) * 60
                           + parts.captured(4).toDouble();
    return static_cast<double>(date.isValid() ? QDate(1899, 12, 30).daysTo(date) : 0) + seconds / 86'400;
}

QByteArray escapedXml(QString text)
{
    for (QChar& c : text) {
        if ((c < u' ' && c != u'\t' && c != u'\n') || c.unicode() >= 0xFFFE)
            c = QChar::ReplacementCharacter;
    }
    return text.toHtmlEscaped().toUtf8();
}

} // namespace countersign
