#include "review/ExcerptView.h"

#include "base/Text.h"
#include "preview/RowDelegate.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QHeaderView>

namespace countersign::ui {

namespace {

QTableWidgetItem* excerptItem(const QString& text, const ValueLook& look)
{
    auto* item = new QTableWidgetItem(inReadingOrder(visible(text)));
    item->setData(ValueLook::kRole, QVariant::fromValue(look));
    item->setToolTip(plainToolTip(item->text()));
    return item;
}

} // namespace

ExcerptView::ExcerptView(const QString& objectName, const QString& spokenName, Form form)
    : m_form(form)
{
    named(this, objectName, spokenName);
    RowDelegate::dress(this);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    verticalHeader()->hide();
    horizontalHeader()->setVisible(form == Form::AmongNeighbours);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setMinimumSectionSize(dp(110));
}

void ExcerptView::display(const Excerpt& excerpt)
{
    setRowCount(0);
    if (excerpt.hasRecord())
        m_form == Form::Alone ? showAlone(excerpt) : showAmongNeighbours(excerpt);
}

void ExcerptView::showAlone(const Excerpt& excerpt)
{
    setColumnCount(2);
    setRowCount(static_cast<int>(excerpt.columns.size()));
    for (int field = 0; field < rowCount(); ++field) {
        setItem(field, 0, excerptItem(plainName(excerpt.columns[field]), {.tone = Tone::Muted}));
        setItem(
            field, 1,
            excerptItem(excerpt.record().value(field),
                        {field == excerpt.valueColumn ? ValueLook::Form::Marked : ValueLook::Form::Words}));
    }
    setColumnWidth(0, std::min(sizeHintForColumn(0) + dp(16), dp(170)));
    scrollToItem(item(static_cast<int>(std::max<qint64>(excerpt.valueColumn, 0)), 0));
}

void ExcerptView::showAmongNeighbours(const Excerpt& excerpt)
{
    QStringList headings;
    for (const QString& column : excerpt.columns)
        headings << visible(column);
    setColumnCount(static_cast<int>(headings.size()));
    setRowCount(static_cast<int>(excerpt.rows.size()));
    setHorizontalHeaderLabels(headings);
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            const bool isMarked = row == excerpt.row && excerpt.isMarked(column);
            setItem(row, column,
                    excerptItem(excerpt.rows[row].value(column),
                                {isMarked ? ValueLook::Form::Marked : ValueLook::Form::Words,
                                 row == excerpt.row ? Tone::Plain : Tone::Muted}));
        }
    }
    for (int column = 0; column < columnCount(); ++column)
        setColumnWidth(
            column, std::min(std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column))
                                 + dp(12),
                             dp(260)));
    scrollToItem(
        item(static_cast<int>(excerpt.row), static_cast<int>(std::max<qint64>(excerpt.valueColumn, 0))));
}

} // namespace countersign::ui
