#include "base/Text.h"
#include "base/Tr.h"
#include "preview/RowDelegate.h"
#include "preview/RowMarks.h"
#include "preview/RowModel.h"
#include "theme/Wording.h"

#include <QRegularExpression>

namespace countersign::ui {

// What a RowModel says of each value and heading.

namespace {

QString shortened(const QString& text)
{
    return text.size() > RowModel::kMaxCellChars ? visible(text.left(RowModel::kMaxCellChars)) + u'…'
                                                 : visible(text);
}

bool looksLikeQuantity(const QString& text)
{
    static const QRegularExpression quantity(R"(\A[+-]?(0|[1-9][0-9]*)([.,][0-9]+)?%?\z)");
    return quantity.match(text).hasMatch();
}

QString wholeTextOf(const QString& text, const RowNote& note, int column, bool isRevealed)
{
    QStringList lines{text};
    if (const QString shown = note.shown.value(column); !shown.isEmpty())
        lines = {Tr::tr("Stored: %1").arg(text), Tr::tr("Shown as: %1").arg(shown)};
    if (note.before.contains(column))
        lines << Tr::tr("It was: %1").arg(note.before[column]);
    if (note.cells.contains(column))
        lines << Tr::tr("Formula: %1").arg(note.cells[column]);
    if (note.disguised.contains(column))
        lines << Tr::tr("A spreadsheet would show this as another value.");
    else if (isRevealed)
        lines << Tr::tr("A spreadsheet would not show this.");
    if (note.mark == RowMark::Contradiction)
        lines << Tr::tr("This row's own values, its input or its source say otherwise.");
    if (note.mark == RowMark::Unproven)
        lines << Tr::tr("Nothing confirms this row.");
    return lines.join('\n');
}

/// As its format shows it, unless that would keep the reviewer from seeing what is stored.
QString formatted(const QString& text, const RowNote& note, int column)
{
    const QString shown = note.shown.value(column);
    if (shown.isEmpty())
        return text;
    if (note.disguised.contains(column))
        return Tr::tr("%1 (stored: %2)").arg(shown, text);
    return note.unseen.contains(column) || note.before.contains(column) ? text : shown;
}

} // namespace

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    const bool needsText = role == Qt::DisplayRole || role == ValueLook::kRole || role == kWholeTextRole;
    if (!index.isValid() || (!needsText && role != Qt::BackgroundRole))
        return {};
    const RowNote note = noteOf(index.row());
    const int column = static_cast<int>(m_columns[index.column()]);
    if (!needsText) {
        const Tone tone = toneOfCell(note, column);
        return tone == Tone::Muted ? QVariant() : washOf(tone);
    }

    const QStringList* values = valuesOf(index.row());
    if (!values && role == Qt::DisplayRole)
        return m_failedPages.contains(index.row() / m_rowsPerPage) ? Tr::tr("(not shown)") : "…";
    if (!values)
        return {};
    const QString text = values->value(column);
    if (role == ValueLook::kRole) {
        const bool isChange = m_summary.hasDiscrepancies() && column >= m_summary.columns.size() - 2;
        const bool isFigure = !m_table.isText && looksLikeQuantity(text);
        return QVariant::fromValue(ValueLook{isFigure ? ValueLook::Form::Figures : ValueLook::Form::Words,
                                             !isChange              ? Tone::Plain
                                             : text.startsWith('+') ? Tone::Bad
                                             : text.startsWith('-') ? Tone::Good
                                                                    : Tone::Muted});
    }
    if (role == kWholeTextRole)
        return wholeTextOf(text, note, column,
                           note.isHidden || note.unseen.contains(column) || isColumnHidden(column));

    // A formula that was never calculated stands in for its own value.
    const QString formula = note.cells.value(column);
    const QString value = formatted(text, note, column);
    const QString shown = formula.isEmpty() ? value
                          : formula == text ? "ƒ " + text
                                            : value + "   ƒ " + formula;
    const bool isSuspect = note.unseen.contains(column)
                           || (note.mark == RowMark::Contradiction && column == m_summary.statusColumn);
    return inReadingOrder(
        (isSuspect ? "✕ " : "")
        + (note.before.contains(column) ? shortened(note.before[column]) + " → " : QString())
        + shortened(shown));
}

/// Muted stands for no wash.
Tone RowModel::toneOfCell(const RowNote& note, int column) const
{
    if (note.isHidden || note.unseen.contains(column) || isColumnHidden(column)
        || m_flaggedRows.contains(note.row, -1) || m_flaggedRows.contains(note.row, column))
        return Tone::Bad;
    if (note.disguised.contains(column))
        return Tone::Warning;
    if (note.standing) // It is said in words.
        return Tone::Muted;
    return note.mark == RowMark::Changed && !note.before.contains(column) ? Tone::Muted
                                                                          : toneOfMark(note.mark);
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Horizontal ? columnCount() : rowCount()))
        return {};
    if (role == Qt::TextAlignmentRole && orientation == Qt::Horizontal)
        return static_cast<int>(Qt::AlignVCenter | (holdsFigures(section) ? Qt::AlignRight : Qt::AlignLeft));
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Horizontal) {
        const qint64 column = m_columns[section];
        if (m_summary.hasDiscrepancies() && column >= m_summary.columns.size() - 2)
            return column == m_summary.columns.size() - 2 ? Tr::tr("Difference") : Tr::tr("Change");
        const QString name = shortened(m_summary.columns.value(column));
        return isColumnHidden(column) ? marked(Tone::Bad, Tr::tr("%1 (hidden)").arg(name)) : name;
    }
    const RowNote note = noteOf(section);
    const QString number = note.number > 0 ? QString::number(note.number) : QString();
    const QString name = note.isHidden || m_flaggedRows.contains(note.row)
                             ? marked(Tone::Bad, note.isHidden ? Tr::tr("%1 (hidden)").arg(number) : number)
                             : symbolOfMark(note.mark) + number;
    const MarkedRow* mark = markOf(section);
    return mark ? Tr::tr("%1 (%2)").arg(name, wordsFor(mark->choice).words.toLower()) : name;
}

bool RowModel::holdsFigures(int column) const
{
    constexpr size_t kRowsLookedAt = 40;
    const Page* first = m_pages.object(0);
    qsizetype balance = 0;
    for (size_t row = 0; first && !m_table.isText && row < std::min(first->rows.size(), kRowsLookedAt);
         ++row) {
        if (const QString text = first->rows[row].value(m_columns[column]); !text.isEmpty())
            balance += looksLikeQuantity(text) ? 1 : -1;
    }
    return balance > 0;
}

} // namespace countersign::ui
