#include "review/DecisionModel.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "preview/RowMarks.h"
#include "wording/PlainWords.h"
#include "wording/StandingWords.h"
#include "wording/Summaries.h"

#include <numeric>

namespace countersign::ui {

namespace {

Tone toneOfStanding(const RowStanding& standing)
{
    return standing.concern == Concern::Contradicted ? Tone::Bad
           : needsPerson(standing.concern)           ? Tone::Warning
           : standing.verdict == RowVerdict::Proven  ? Tone::Good
                                                     : Tone::Muted;
}

} // namespace

std::vector<qint64> DecisionModel::arrangeColumns() const
{
    constexpr qsizetype kMostOwnColumns = 6;
    if (!summary().stakes)
        return {};
    const Stakes stakes = orEmpty(summary().stakes);
    std::vector<qint64> columns;
    if (summary().hasDiscrepancies() && stakes.ourColumn >= 0) {
        columns = stakes.keyColumns;
        if (stakes.descriptionColumn >= 0)
            columns.push_back(stakes.descriptionColumn);
        columns.insert(columns.end(),
                       {stakes.ourColumn, summary().theirColumn, summary().columns.size() - 1, kStake});
    } else {
        columns.resize(std::min(summary().columns.size(), kMostOwnColumns));
        std::iota(columns.begin(), columns.end(), 0);
    }
    columns.insert(columns.end(), {kEvidence, kDecision});
    return columns;
}

bool DecisionModel::isPercent(qint64 column) const
{
    return summary().hasDiscrepancies() && column == summary().columns.size() - 1;
}

QString DecisionModel::hint() const
{
    return m_showsHint ? Tr::tr("A accept · Q query · S skip") : QString();
}

std::optional<Stakes> DecisionModel::stakesLeft() const
{
    constexpr int kMostRowsCounted = 1000;
    std::optional<Stakes> left = summary().stakes;
    if (!left || left->toDecide != rowCount() || rowCount() > kMostRowsCounted)
        return left;
    for (int row = 0; row < rowCount(); ++row) {
        if (markOf(row)) {
            --left->toDecide;
            left->needPerson -= needsPerson(orEmpty(noteOf(row).standing).concern) ? 1 : 0;
        }
    }
    return left;
}

std::pair<QString, ValueLook> DecisionModel::workedOut(int row, qint64 column) const
{
    using enum ValueLook::Form;
    const RowStanding standing = orEmpty(noteOf(row).standing);
    if (column == kStake)
        return {standing.stake ? describeAmount(*standing.stake) : QString(),
                {Figures, Tone::Plain, TextStyle::Strong}};
    if (column == kEvidence)
        return {marked(toneOfStanding(standing), nameOfStanding(standing)), {Chip, toneOfStanding(standing)}};
    const MarkedRow* mark = markOf(row);
    if (!mark)
        return {{}, {.hint = hint()}};
    const StateWords said = wordsFor(mark->choice);
    return {said.words, {.form = Chip, .tone = said.tone, .aside = visible(mark->note)}};
}

QVariant DecisionModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const qint64 column = queryColumnOf(index.column());
    if (role == Qt::ToolTipRole && valuesOf(index.row())) {
        const MarkedRow* mark = markOf(index.row());
        const auto verdict = orEmpty(noteOf(index.row()).standing).verdict;
        const QString words = column >= 0 ? RowModel::data(index, kWholeTextRole).toString().left(2000)
                              : column == kEvidence && verdict ? describeStanding(*verdict)
                              : column == kDecision && mark    ? mark->note
                                                               : QString();
        return words.isEmpty() ? QVariant() : plainToolTip(visibleLines(words));
    }
    if (column < 0) {
        if ((role != Qt::DisplayRole && role != ValueLook::kRole) || !valuesOf(index.row()))
            return {};
        const auto [text, look] = workedOut(index.row(), column);
        return role == Qt::DisplayRole ? QVariant(text) : QVariant::fromValue(look);
    }

    QVariant own = RowModel::data(index, role);
    if (role == Qt::DisplayRole && isPercent(column))
        return own.toString().replace('-', u'−');
    if (role == Qt::DisplayRole && column == summary().statusColumn)
        return plainStatus(own.toString());
    if (role != ValueLook::kRole || !own.isValid())
        return own;
    const Stakes stakes = orEmpty(summary().stakes);
    if (std::ranges::count(stakes.keyColumns, column) > 0)
        return QVariant::fromValue(ValueLook{.tone = Tone::Muted});
    if (column == stakes.ourColumn || column == summary().theirColumn)
        return QVariant::fromValue(ValueLook{ValueLook::Form::Figures});
    return own;
}

QVariant DecisionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return RowModel::headerData(section, orientation, role);
    const Stakes stakes = orEmpty(summary().stakes);
    const qint64 column = queryColumnOf(section);
    const bool isValue = column == stakes.ourColumn || column == summary().theirColumn;
    if (role == Qt::TextAlignmentRole) {
        if (isValue || isPercent(column) || column == kStake)
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        if (column < 0 || std::ranges::count(stakes.keyColumns, column) > 0)
            return static_cast<int>(Qt::AlignLeft | Qt::AlignVCenter);
    }
    if (role == Qt::ToolTipRole && column >= 0 && !isPercent(column))
        return plainToolTip(
            Tr::tr("The file's column “%1”").arg(visible(summary().columns.value(column).left(200))));
    if (role != Qt::DisplayRole)
        return RowModel::headerData(section, orientation, role);
    if (column < 0)
        return column == kStake      ? headingOfStakes(stakes)
               : column == kEvidence ? Tr::tr("Evidence")
                                     : Tr::tr("Your decision");
    if (isValue)
        return QString((column == stakes.ourColumn ? Tr::tr("Ours") : Tr::tr("Theirs")) + ' '
                       + signOfCurrency(stakes.currency))
            .trimmed();
    return plainName(RowModel::headerData(section, orientation, role).toString());
}

} // namespace countersign::ui
