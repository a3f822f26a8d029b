#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"

#include <map>

namespace countersign {

/// Questions about a whole table, which an inspector holds in memory to answer: sorting, filtering, finding,
/// discrepancies, and changes from another file.

/// The table that stands for a document's text, with a row for each line.
constexpr qint64 kTextTable = -1;

struct Condition {
    enum class Test : std::uint8_t { Contains, Is, Equals, Differs, AtMost, AtLeast, Less, Greater };

    qint64 column = -1; ///< With -1, any of the file's own.
    Test test = Test::Contains;
    QString text; ///< Case never counts. Where it and a cell are numbers, only Contains and Is compare them
                  ///< as text.

    /// Reads `bolt "steel nut" status=differs price>10`. What names no column is a word to look for.
    static std::vector<Condition> parseAll(const QString& filter, const QStringList& columns);

    QJsonObject toJson() const;
    static Condition fromJson(const QJsonObject& json);
    bool operator==(const Condition&) const = default;
};

constexpr auto namesOf(Condition::Test)
{
    return std::array{":", "==", "=", "!=", "<=", ">=", "<", ">"};
}

/// Any but All gives a report's most pressing rows first, and then those with the most at stake.
enum class RowScope : std::uint8_t { All, ToDecide, NeedPerson, ProvenChanges };

constexpr auto namesOf(RowScope)
{
    return std::array{"all", "to_decide", "need_person", "proven_changes"};
}

/// Which rows, in which order. The default is all of them, as they come.
struct TableQuery {
    std::vector<Condition> conditions;
    RowMark mark = RowMark::None; ///< With one, only the rows that have it.
    qint64 sortColumn = -1;
    bool isDescending = false;
    RowScope scope = RowScope::All;

    bool leavesOutRows() const { return !conditions.empty() || mark != RowMark::None; }

    QJsonObject toJson() const;
    static TableQuery fromJson(const QJsonObject& json);
    bool operator==(const TableQuery&) const = default;
};

struct QueryRequest {
    PageRequest page; ///< Among the rows of the query.
    TableQuery query;
    QString against; ///< An earlier artifact. The rows are then those that differ from it.
    QString find; ///< Is looked for from the page's first row on, and round from the other end.
    bool findsBackwards = false;

    Result<> check() const;

    QJsonObject toJson() const;
    static QueryRequest fromJson(const QJsonObject& json);
};

/// What the executor adds to a request, from the policy.
struct QueryPlan {
    std::optional<ComparedColumns> compare;
    QStringList key;
    bool hasProof = false; ///< Its rows were held to evidence.

    // Of a comparison that an inspector made.
    QString currency;
    QString quantityName; ///< As the inventory heads it.
};
DESCRIBE(QueryPlan, compare, key, hasProof, currency, quantityName)

struct StatusCount {
    QString status;
    qint64 count = 0;

    QJsonObject toJson() const { return {{"status", status}, {"count", count}}; }
    static StatusCount fromJson(const QJsonObject& json)
    {
        return {json["status"].toString(), json["count"].toInteger()};
    }
    bool operator==(const StatusCount&) const = default;
};

/// Of all the rows, whatever the query.
struct TableSummary {
    /// The edges between the bars of `spread`, in percent.
    static constexpr auto kSpreadEdges = std::to_array({-50, -20, -10, -5, -1, 0, 1, 5, 10, 20, 50});
    static constexpr size_t kMaxStatuses = 12;

    qint64 rowCount = 0;
    QStringList columns;
    std::map<RowMark, qint64> marked;

    // For discrepancies. The difference and the percentage are the last two columns.
    std::vector<StatusCount> statuses; ///< The commonest first.
    std::vector<qint64> spread; ///< How many rows differ by each range of percentages.
    qint64 statusColumn = -1;
    qint64 theirColumn = -1;
    QString tolerance;

    std::optional<Stakes> stakes; ///< Where only the rows to decide were asked for.

    // For changes.
    QStringList key;
    QStringList addedColumns;
    QStringList removedColumns;
    bool haveTitlesChanged = false; ///< The rows above the header.

    bool hasDiscrepancies() const { return theirColumn >= 0; }
    qint64 countOf(RowMark mark) const { return marked.contains(mark) ? marked.at(mark) : 0; }

    QJsonObject toJson() const;
    static TableSummary fromJson(const QJsonObject& json);
    bool operator==(const TableSummary&) const = default;
};

struct QueryResult {
    Page page; ///< Every row has a note.
    qint64 count = 0; ///< Of the query's rows.
    TableSummary summary;
    qint64 foundRow = -1; ///< Among the query's rows.
    qint64 foundColumn = -1;

    QJsonObject toJson() const;
    static QueryResult fromJson(const QJsonObject& json);
};

} // namespace countersign
