#include "review/ExcerptView.h"

#include "base/Text.h"
#include "theme/Theme.h"
#include "widgets/Paragraph.h"

#include <QHeaderView>

namespace countersign::ui {

ExcerptView::ExcerptView(const QString& objectName, const QString& spokenName, Form form)
    : m_form(form)
{
    named(this, objectName, spokenName);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setVisible(form == Form::AmongNeighbours);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setMaximumSectionSize(30 * fontMetrics().horizontalAdvance('0'));
    verticalHeader()->setMaximumWidth(20 * fontMetrics().horizontalAdvance('0'));
}

void ExcerptView::display(const std::optional<Excerpt>& excerpt)
{
    clear();
    setRowCount(0);
    setColumnCount(0);
    if (!excerpt || !excerpt->hasRecord())
        return;
    QStringList headings;
    for (const QString& column : excerpt->columns)
        headings << visible(column);
    const auto width = static_cast<int>(headings.size());
    const auto marked = static_cast<int>(std::max<qint64>(excerpt->valueColumn, 0));
    if (m_form == Form::Alone) {
        setColumnCount(1);
        setRowCount(width);
        setVerticalHeaderLabels(headings);
        for (int column = 0; column < width; ++column)
            setItem(column, 0, itemFor(*excerpt, excerpt->row, column));
        scrollToItem(item(marked, 0));
        return;
    }
    setColumnCount(width);
    setRowCount(static_cast<int>(excerpt->rows.size()));
    setHorizontalHeaderLabels(headings);
    verticalHeader()->setVisible(excerpt->number() > 0);
    for (int row = 0; row < rowCount(); ++row) {
        setVerticalHeaderItem(row, new QTableWidgetItem(QString::number(excerpt->numbers[row])));
        for (int column = 0; column < width; ++column)
            setItem(row, column, itemFor(*excerpt, row, column));
    }
    resizeColumnsToContents();
    scrollToItem(item(static_cast<int>(excerpt->row), marked));
}

QTableWidgetItem* ExcerptView::itemFor(const Excerpt& excerpt, qint64 row, qint64 column) const
{
    auto* item = new QTableWidgetItem(visible(excerpt.rows[row].value(column)));
    if (row != excerpt.row) {
        item->setForeground(colourOf(Tone::Muted));
    } else if (excerpt.isMarked(column)) {
        QFont bold = font();
        bold.setBold(true);
        item->setFont(bold);
        item->setBackground(washOf(Tone::Warning));
    }
    return item;
}

} // namespace countersign::ui
