#include "wording/Summaries.h"

#include "base/Tr.h"

namespace countersign {

QString describeChanges(const TableSummary& summary)
{
    QStringList parts;
    if (summary.marked.empty())
        parts << Tr::tr("No value differs.");
    else if (!summary.key.isEmpty())
        parts << Tr::tr("Rows are paired by %1, and only their values are compared.")
                     .arg(summary.key.join(", "));
    if (summary.haveTitlesChanged)
        parts << Tr::tr("The title above the header has changed.");
    if (!summary.addedColumns.isEmpty())
        parts << Tr::tr("New columns, not compared: %1.").arg(summary.addedColumns.join(", "));
    if (!summary.removedColumns.isEmpty())
        parts << Tr::tr("Columns that are gone: %1.").arg(summary.removedColumns.join(", "));
    return parts.join(' ');
}

QString describeMark(RowMark mark)
{
    const std::array words{QString(),         Tr::tr("unresolved"), Tr::tr("contradictory"), Tr::tr("added"),
                           Tr::tr("removed"), Tr::tr("changed"),    Tr::tr("unproven")};
    return words.at(static_cast<size_t>(mark));
}

QString describeSharing(const RowEvidence& evidence)
{
    const QString& requester = evidence.requester;
    if (evidence.submitted)
        return Tr::tr("%1 made this file elsewhere, and submitted it.").arg(requester);
    if (evidence.shares == Shares::Nothing)
        return Tr::tr("%1 was not shown this file, or what was printed while it was made.").arg(requester);
    return (evidence.shares == Shares::Files
                ? Tr::tr("%1 can read what the task printed and fetched, and this whole file.")
                : Tr::tr("%1 was given what the task printed, and the addresses that it asked for."))
        .arg(requester);
}

QString describeStanding(RowVerdict verdict)
{
    return (verdict == RowVerdict::Proven ? Tr::tr("Proven.")
            : isContradiction(verdict)    ? Tr::tr("Contradicted.")
                                          : Tr::tr("Unproven."))
           + ' ' + describeVerdict(verdict);
}

QString describePlaceOf(const Excerpt& excerpt)
{
    const QString file
        = excerpt.input.isEmpty() ? Tr::tr("The source") : Tr::tr("The input %1").arg(excerpt.input);
    const QString within = describePlaceWithin(excerpt);
    return within.isEmpty() ? file : file + ", " + within;
}

QString describePlaceWithin(const Excerpt& excerpt)
{
    QStringList parts;
    if (!excerpt.table.isEmpty())
        parts << Tr::tr("sheet %1").arg(excerpt.table);
    if (excerpt.page >= 0)
        parts << Tr::tr("page %1").arg(excerpt.page + 1);
    if (excerpt.hasRecord() && excerpt.number() > 0)
        parts << Tr::tr("row %1").arg(excerpt.number());
    if (excerpt.count > 1)
        parts << Tr::tr("1 of %L1 matches").arg(excerpt.count);
    return parts.join(", ");
}

TableQuery largestFirst(const Table& table)
{
    return {.sortColumn = table.width + 1, .isDescending = true};
}

std::optional<qint64> tableToCompare(const Inspection& outline, qint64 sheet)
{
    if (!outline.tables.empty() && !outline.isOneTableOfText())
        return sheet;
    return outline.isOneTableOfText() || outline.lineCount > 0 ? std::optional(kTextTable) : std::nullopt;
}

} // namespace countersign
