#include "operations/Marks.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "operations/RemoteFile.h"

namespace countersign {

Result<MarkSheet> fetchMarks(Client& client, const ArtifactId& artifactId)
{
    return MarkSheet(TRY(client.ask(ListMarks{artifactId})).marks);
}

std::optional<qint64> tableToDecide(const ArtifactView& artifact)
{
    const qint64 table = mainTableOf(orEmpty(artifact.tables));
    // A summary is proven too, but as a whole, so its rows have no verdicts.
    const bool isReport
        = (orEmpty(artifact.compares) || !orEmpty(artifact.provenFields).empty()) && !artifact.report;
    return isReport && table >= 0 && artifact.state != ArtifactState::Checking ? std::optional(table)
                                                                               : std::nullopt;
}

Result<MarkedRows> provenChangesOf(Client& client, const ArtifactId& artifactId, qint64 table)
{
    const QueryResult answer = TRY(RemoteFile{{artifactId}}.queryTable(
        client, {{0, MarkSheet::kMaxMarks, table}, {.scope = RowScope::ProvenChanges}}));
    if (answer.count > MarkSheet::kMaxMarks)
        return fail(ErrorCode::Usage, Tr::tr("It has %1, and at most %L2 rows of a file can be marked.")
                                          .arg(counted(answer.count, "proven change"))
                                          .arg(MarkSheet::kMaxMarks));
    MarkedRows marks;
    marks.reserve(answer.page.notes.size());
    for (const RowNote& note : answer.page.notes)
        marks.push_back({table, note.row, note.number, RowChoice::Accepted});
    return marks;
}

MarkedRows whereUndecided(MarkedRows changes, const MarkSheet& marks)
{
    std::erase_if(changes,
                  [&](const MarkedRow& each) { return marks.find(each.table, each.row) != nullptr; });
    return changes;
}

QString usualQuery()
{
    return Tr::tr("Please check this row.");
}

Result<std::vector<RowComment>> commentsFrom(Client& client, const Review& review, const MarkSheet& marks)
{
    constexpr qsizetype kMaxKeyChars = 30;
    const bool namesRows
        = orEmpty(review.artifact.shares) != Shares::Nothing && orEmpty(review.artifact.compares);
    std::vector<RowComment> comments;
    for (const MarkedRow& query : marks.rows(RowChoice::Queried)) {
        RowComment& comment
            = comments.emplace_back(commentOn(review, query.table, query.row, query.number,
                                              query.note.trimmed().isEmpty() ? usualQuery() : query.note));
        const Rows rows = namesRows
                              ? TRY(RemoteFile{{review.id()}}.rows(client, {query.row, 1, query.table})).rows
                              : Rows();
        if (const QString key = rows.empty() ? QString() : rows.front().value(0).simplified(); !key.isEmpty())
            comment.where += QString(" (%1)").arg(visible(key).left(kMaxKeyChars));
    }
    return comments;
}

std::vector<qint64> acceptedRowsOf(const MarkSheet& marks, qint64 table)
{
    std::vector<qint64> rows;
    for (const MarkedRow& mark : marks.rows(RowChoice::Accepted)) {
        if (mark.table == table)
            rows.push_back(mark.row + 1);
    }
    return rows;
}

} // namespace countersign
