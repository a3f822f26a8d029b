#include "operations/Marks.h"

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

std::vector<RowComment> commentsFrom(const Review& review, const MarkSheet& marks)
{
    const MarkedRows queries = marks.rows(RowChoice::Queried);
    std::vector<RowComment> comments;
    comments.reserve(queries.size());
    for (const MarkedRow& query : queries)
        comments.push_back(commentOn(review, query.table, query.row, query.number,
                                     query.note.trimmed().isEmpty() ? usualQuery() : query.note));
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
