#include "Format.h"
#include "Terminal.h"
#include "base/Text.h"
#include "base/Units.h"
#include "operations/Marks.h"
#include "operations/RemoteFile.h"
#include "operations/Review.h"
#include "wording/StandingWords.h"
#include "wording/Summaries.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign::cli {

namespace {

constexpr qint64 kMostRowsAtOnce = 10'000;

struct Queried {
    Client client;
    ArtifactView artifact;
    qint64 sheet = 0;
};

Result<Queried> openQueried(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const ArtifactView artifact = TRY(client.ask(GetArtifact{call.value("ARTIFACT")}));
    const qint64 sheet = TRY(call.count("--sheet", 1)) - 1;
    if (sheet < 0)
        return fail(ErrorCode::Usage, "Sheets count from 1.");
    return Queried{std::move(client), artifact, sheet};
}

Failure noSuchColumn(const QString& name, const QStringList& columns)
{
    return fail(
        ErrorCode::Usage,
        QString("There is no column \"%1\". The nearest is \"%2\".").arg(name, nearest(name, columns)));
}

Result<TableQuery> queryIn(const Invocation& call, TableQuery query, const QStringList& columns)
{
    query.conditions = Condition::parseAll(call.value("--filter"), columns);
    // As a word to look for, a mistyped comparison would find nothing, and that would pass for an answer.
    static const QRegularExpression comparison(R"(\A([\w ]+?) *(?:[<>=]|!=))");
    for (const Condition& condition : query.conditions) {
        if (const auto parts = comparison.match(condition.text);
            condition.column < 0 && parts.hasMatch()
            && !call.value("--filter").contains('"' + condition.text + '"'))
            return std::ranges::count(columns, headerKey(parts.captured(1)), headerKey) == 0
                       ? noSuchColumn(parts.captured(1), columns)
                       : fail(ErrorCode::Usage,
                              QString("The test %1 needs a value. To find blanks, write %2=\"\".")
                                  .arg(condition.text, parts.captured(1)));
    }
    if (call.has("--only")) {
        query.mark = fromName<RowMark>(call.value("--only")).value_or(RowMark::None);
        if (query.mark == RowMark::None)
            return fail(ErrorCode::Usage,
                        "--only takes one of: " + allNames<RowMark>().mid(1).join(", ") + '.');
    }
    if (call.has("--sort")) {
        query.sortColumn
            = std::ranges::find(columns, headerKey(call.value("--sort")), headerKey) - columns.begin();
        query.isDescending = call.has("--descending");
        if (query.sortColumn == columns.size())
            return noSuchColumn(call.value("--sort"), columns);
    }
    return query;
}

QString describeQueryResult(const QueryResult& answer, const QString& preamble)
{
    const TableSummary& summary = answer.summary;
    QStringList counts;
    for (const StatusCount& each : summary.statuses)
        counts << QString("%L1 %2").arg(each.count).arg(visible(each.status));
    for (const auto& [mark, count] : summary.marked) {
        if (mark != RowMark::Unresolved)
            counts << QString("%L1 %2").arg(count).arg(describeMark(mark));
    }
    if (summary.stakes) {
        counts << QString("%L1 to decide, of which %L2 need you")
                      .arg(summary.stakes->toDecide)
                      .arg(summary.stakes->needPerson);
        if (const QString total = describeStake(*summary.stakes); !total.isEmpty())
            counts << total + ' ' + describeChangesAtStake(*summary.stakes);
    }
    const bool showsSheetRows = std::ranges::any_of(
        answer.page.notes, [](const RowNote& note) { return note.row >= 0 && note.number != note.row + 1; });
    Rows rows{QStringList{"ROW", ""} + summary.columns};
    const bool hasQuantity = orEmpty(summary.stakes).hasQuantity;
    if (hasQuantity)
        rows.front() << headingOfStakes(orEmpty(summary.stakes));
    if (showsSheetRows)
        rows.front().insert(1, "IN SHEET");
    for (size_t at = 0; at < answer.page.rows.size(); ++at) {
        const RowNote& note = answer.page.notes[at];
        QStringList cells = answer.page.rows[at];
        for (qsizetype column = 0; column < cells.size(); ++column)
            cells[column].prepend(note.before.contains(static_cast<int>(column))
                                      ? note.before[static_cast<int>(column)] + " → "
                                      : "");
        if (const auto stake = orEmpty(note.standing).stake; hasQuantity)
            cells << (stake ? describeAmount(*stake) : QString());
        rows.push_back(QStringList{note.row < 0 ? "" : QString::number(note.row + 1),
                                   note.standing ? nameOfStanding(*note.standing) : describeMark(note.mark)}
                       + cells);
        if (showsSheetRows)
            rows.back().insert(1, note.row < 0 ? "" : QString::number(note.number));
    }
    QStringList parts{
        preamble, counts.join(" · "), answer.count > 0 ? barred(alignColumns(rows)) : QString(),
        QString("Showing %L1 of %2%3.")
            .arg(answer.page.rows.size())
            .arg(counted(answer.count, "row"),
                 answer.count < summary.rowCount ? QString(", chosen from %L1").arg(summary.rowCount) : "")};
    parts.removeAll(QString());
    return parts.join('\n');
}

Result<QueryResult> queryAsAsked(const Invocation& call, Queried& queried, QueryRequest wanted)
{
    const RemoteFile file{{queried.artifact.id}};
    const QStringList columns
        = TRY(file.queryTable(queried.client, {.page = wanted.page, .against = wanted.against}))
              .summary.columns;
    wanted.query = TRY(queryIn(call, wanted.query, columns));
    wanted.page.first = TRY(call.count("--skip", 0));
    wanted.page.count = TRY(call.count("--rows", 20));
    if (wanted.page.count > kMostRowsAtOnce)
        return fail(ErrorCode::Usage, QString("At most %1 can be shown at once. Use --skip for the next.")
                                          .arg(counted(kMostRowsAtOnce, "row")));
    return file.queryTable(queried.client, wanted);
}

Result<Outcome> runRows(const Invocation& call)
{
    Queried queried = TRY(openQueried(call));
    const bool isToDecide = call.has("--to-decide");
    const std::optional<qint64> report = tableToDecide(queried.artifact);
    if (isToDecide && !report)
        return fail(ErrorCode::Usage, "Only a report that compares or is proven has rows to decide.");
    if (isToDecide && !call.has("--sheet"))
        queried.sheet = report.value_or(0);
    const std::vector<Table> tables = orEmpty(queried.artifact.tables);
    const Table table = queried.sheet < std::ssize(tables) ? tables[queried.sheet] : Table();
    const TableQuery query = isToDecide                           ? TableQuery{.scope = RowScope::ToDecide}
                             : orEmpty(queried.artifact.compares) ? largestFirst(table)
                                                                  : TableQuery();
    const QueryResult answer = TRY(queryAsAsked(call, queried, {{.table = queried.sheet}, query}));
    QStringList preamble;
    if (const qsizetype sheets = std::ssize(tables); sheets > 1)
        preamble << QString("Sheet %1 of %2: %3%4")
                        .arg(queried.sheet + 1)
                        .arg(sheets)
                        .arg(visible(table.name), table.isHidden ? " (hidden)" : "");
    for (const QString& title : table.titles())
        preamble << barred(visible(title));
    return Outcome{answer.toJson(), describeQueryResult(answer, preamble.join('\n'))};
}

Result<Outcome> runChanges(const Invocation& call)
{
    Queried queried = TRY(openQueried(call));
    QString earlier = call.value("--since");
    if (earlier.isEmpty()) {
        const Review review = TRY(Review::fetchForVerdict(queried.client, call.value("ARTIFACT")));
        if (review.earlierVersions.empty())
            return fail(ErrorCode::NotFound, "It supersedes nothing, and no earlier file of its kind was "
                                             "approved. Name one with --since.");
        earlier = review.earlierVersions.front().id;
    }
    const auto table = tableToCompare(queried.artifact.inspection(), queried.sheet);
    if (!table)
        return fail(ErrorCode::InputInvalid,
                    "It has no rows or text that you can see, so it cannot be compared.");
    const QueryResult answer
        = TRY(queryAsAsked(call, queried, {.page = {.table = *table}, .against = earlier}));
    QJsonObject json = answer.toJson();
    json["since"] = earlier;
    return Outcome{
        json, describeQueryResult(
                  answer, visible(QString("Since %1. %2").arg(earlier, describeChanges(answer.summary))))};
}

/// Its record among its neighbours, with the key and the value in brackets.
QString describeExcerpt(const Excerpt& excerpt)
{
    if (!excerpt.hasRecord())
        return {};
    Rows rows{QStringList("") + excerpt.columns};
    for (qint64 at = 0; at < std::ssize(excerpt.rows); ++at) {
        QStringList cells = excerpt.rows[at];
        for (qsizetype column = 0; at == excerpt.row && column < cells.size(); ++column) {
            if (excerpt.isMarked(column))
                cells[column] = '[' + cells[column] + ']';
        }
        rows.push_back(QStringList(excerpt.numbers[at] > 0 ? QString::number(excerpt.numbers[at]) : "")
                       + cells);
    }
    return visible(describePlaceOf(excerpt)) + '\n' + barred(alignColumns(rows));
}

Result<Outcome> runEvidence(const Invocation& call)
{
    Queried queried = TRY(openQueried(call));
    const qint64 row = TRY(call.count("--row", 0)) - 1;
    const RowEvidence evidence
        = TRY(queried.client.ask(GetRowEvidence{call.value("ARTIFACT"), queried.sheet, row}));
    QStringList parts{barred(alignColumns({evidence.columns, evidence.cells}))};
    if (const auto& verdict = evidence.proof.verdict)
        parts << describeStanding(*verdict);
    for (const CitedSource& source : evidence.sources) {
        const auto& step = source.step;
        parts << visible(step ? QString("Source: %1, asked for at %2: %3, status %4, in %5")
                                    .arg(source.url, formatTime(step->time), nameOf(step->state),
                                         QString::number(step->status), step->id)
                              : "The task never asked for " + source.url);
    }
    for (const Excerpt& excerpt : evidence.proof.all())
        parts << describeExcerpt(excerpt);
    for (const InputEvidence& input : evidence.inputs) {
        if (input.rows.empty())
            parts << QString("No row of the input %1 has this key.").arg(input.name);
    }
    if (evidence.inputsErased)
        parts << "Its task's inputs have been erased.";
    parts << (describeSharing(evidence) + '\n' + barred(evidence.shared)).trimmed()
          << "The code that ran: countersign task show --script " + evidence.task;
    return Outcome{encode(evidence), parts.join("\n\n")};
}

} // namespace

Commands rowCommands()
{
    const std::vector<Option> query{
        kArtifactArgument,
        {"--filter", Option::Optional, "Words, and tests such as status=differs or price>10", "F"},
        {"--only", Option::Optional,
         "Rows that are unresolved, unproven, a contradiction, added, removed or changed", "MARK"},
        {"--sort", Option::Optional, "By this column", "COLUMN"},
        {"--descending", Option::Flag, "Largest first"},
        {"--rows", Option::Optional, "How many to show (20, and 10,000 at most)", "N"},
        {"--skip", Option::Optional, "How many to pass over first", "N"},
        kSheetOption};
    std::vector<Option> rows = query;
    rows.push_back(
        {"--to-decide", Option::Flag, "Only what needs a person, and then the changes by what is at stake"});
    std::vector<Option> since = query;
    since.push_back({"--since", Option::Optional, "Another earlier artifact", "ARTIFACT"});
    return {{"rows", "Sort and filter an artifact's whole table. Discrepancies come largest first", rows,
             runRows},
            {"changes", "Show what changed since the last version, or the last approved file of its kind",
             since, runChanges},
            {"evidence",
             "Show where one row of a report came from",
             {kArtifactArgument, {"--row", Option::Required, "From 1, under the header", "N"}, kSheetOption},
             runEvidence}};
}

} // namespace countersign::cli
