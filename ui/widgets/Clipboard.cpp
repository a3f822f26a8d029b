#include "widgets/Clipboard.h"

#include "base/Text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QRegularExpression>

namespace countersign::ui {

namespace {

/// A program that is given only plain text has no other way to be told.
QString inertText(const QString& cell)
{
    static const QRegularExpression number(R"(\A[+-]?\d[\d.,]*%?\z)");
    static const QRegularExpression runs(R"(\A\s*["=+\-@])");
    return cell.normalized(QString::NormalizationForm_KC).contains(runs) && !cell.contains(number)
               ? '\'' + cell
               : cell;
}

} // namespace

void copyCells(const Rows& rows)
{
    QStringList lines;
    QString html = R"(<meta charset="utf-8"><table>)";
    for (const QStringList& row : rows) {
        QStringList cells;
        html += "<tr>";
        for (const QString& cell : row) {
            // With tabs and line breaks spelled out, no cell can begin another.
            cells.append(inertText(visible(cell)));
            // The text format, as Excel and as LibreOffice name it.
            html += R"(<td style="mso-number-format:'\@'" sdnum="1033;0;@">)" + cells.last().toHtmlEscaped()
                    + "</td>";
        }
        html += "</tr>";
        lines.append(cells.join('\t'));
    }
    auto* data = new QMimeData;
    data->setText(lines.join('\n'));
    data->setHtml(html + "</table>");
    QGuiApplication::clipboard()->setMimeData(data);
}

} // namespace countersign::ui
