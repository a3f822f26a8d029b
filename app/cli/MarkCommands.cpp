#include "Format.h"
#include "RowNumbers.h"
#include "Terminal.h"
#include "operations/Marks.h"

namespace countersign::cli {

namespace {

Outcome outcomeOfMarks(const MarkSheet& marks)
{
    QJsonArray json;
    Rows rows{{"SHEET", "ROW", "MARK", "NOTE"}};
    for (const MarkedRow& mark : marks.rows()) {
        json.append(QJsonObject{{"table", mark.table + 1},
                                {"row", mark.row + 1},
                                {"choice", nameOf(mark.choice)},
                                {"note", mark.note}});
        rows.push_back(
            {QString::number(mark.table + 1), QString::number(mark.row + 1), nameOf(mark.choice), mark.note});
    }
    return {json, json.isEmpty() ? "You have marked none of its rows." : alignColumns(rows)};
}

Result<Outcome> runMarks(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return fetchMarks(client, call.value("ARTIFACT")).map(outcomeOfMarks);
}

Result<Outcome> runMark(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const Review review = TRY(Review::fetchForVerdict(client, call.value("ARTIFACT")));
    const qint64 sheet = TRY(call.count("--sheet", tableToDecide(review.artifact).value_or(0) + 1));
    MarkedRows changes;
    if (call.has("--accept-proven"))
        changes = whereUndecided(TRY(provenChangesOf(client, review.id(), sheet - 1)),
                                 TRY(fetchMarks(client, review.id())));
    for (const auto& [option, choice] : {std::pair("--accept", RowChoice::Accepted),
                                         {"--skip", RowChoice::Skipped},
                                         {"--clear", RowChoice::Undecided}}) {
        const std::vector<qint64> rows = TRY(rowsListedIn(call, option));
        for (const qint64 row : rows)
            changes.push_back({sheet - 1, row - 1, row, choice});
    }
    for (const QString& given : call.values("--query")) {
        const qint64 row = given.section('=', 0, 0).toLongLong();
        if (row < 1)
            return fail(ErrorCode::Usage, QString("--query takes ROW or ROW=NOTE, not \"%1\".").arg(given));
        const qint64 number = TRY(numberInSheet(client, review, sheet, row));
        changes.push_back({sheet - 1, row - 1, number, RowChoice::Queried, given.section('=', 1)});
    }
    if (changes.empty() && !call.has("--accept-proven"))
        return fail(ErrorCode::Usage, "Say what to mark, with --accept, --query, --skip or --clear.");
    TRY(client.ask(SetMarks{review.id(), changes}));
    return fetchMarks(client, review.id()).map(outcomeOfMarks);
}

} // namespace

Commands markCommands()
{
    return {{"mark",
             "Accept, query or skip rows of a file. Only you see your marks",
             {kArtifactArgument,
              {"--accept", Option::Repeated, "Counted from 1 under the header, as in 3,5-9", "LIST"},
              {"--accept-proven", Option::Flag, "Accept each proven change that has no mark yet"},
              {"--query", Option::Repeated, "One row, with a note if you like", "ROW[=NOTE]"},
              {"--skip", Option::Repeated, "Leave these rows aside", "LIST"},
              {"--clear", Option::Repeated, "Take the marks off these rows", "LIST"},
              kSheetOption},
             runMark},
            {"marks", "List your marks on a file's rows", {kArtifactArgument}, runMarks}};
}

} // namespace countersign::cli
