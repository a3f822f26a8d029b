#include "executor/approval/ChangeSets.h"

#include "base/FormulaGuard.h"
#include "base/Text.h"
#include "findings/MediaTypes.h"
#include "outbound/Delivery.h"
#include "sandbox/InspectorCell.h"

#include <ranges>

namespace countersign {

namespace {

constexpr qint64 kRowsPerRead = 5000;

QString csvLine(QStringList values)
{
    for (QString& value : values) {
        if (std::ranges::any_of(value, [](QChar c) { return QStringView(u",;\t\"\r\n").contains(c); }))
            value = '"' + value.replace('"', "\"\"") + '"';
    }
    return values.join(',') + "\r\n";
}

QStringList guardingText(QStringList values, const std::vector<ColumnRule>& columns)
{
    for (qsizetype at = 0; at < values.size(); ++at) {
        if (columns.at(at).type == ValueType::Text)
            values[at] = withFormulaGuards(values[at]);
    }
    return values;
}

/// The report's table that has all the wanted columns, and where in its rows they are.
struct ReportTable {
    static constexpr qsizetype kBlank = -2; ///< The position of a value that no column gives.

    qint64 index = 0;
    qint64 rowCount = 0;
    QList<qsizetype> positions;

    static Result<ReportTable> find(const Inspection& report, const QStringList& wanted)
    {
        for (qint64 index = 0; index < std::ssize(report.tables); ++index) {
            const Table& table = report.tables[index];
            QStringList headings;
            std::ranges::transform(table.columns, std::back_inserter(headings), headerKey);
            ReportTable found{index, table.rowCount};
            for (const QString& name : wanted) {
                const bool isThere = headings.count(headerKey(name)) == 1;
                found.positions.append(name.isEmpty() ? kBlank
                                       : isThere      ? headings.indexOf(headerKey(name))
                                                      : -1);
            }
            if (!table.isHidden && !found.positions.contains(-1))
                return found;
        }
        return fail(ErrorCode::InputInvalid,
                    "The report has no table with the columns " + wanted.join(", ") + '.');
    }

    QStringList cut(const QStringList& row) const
    {
        QStringList values;
        for (const qsizetype position : positions)
            values.append(row.value(position).trimmed());
        return values;
    }
};

bool isNewRecord(const QStringList& values, const QStringList& marks, const ChangeRule& rule)
{
    if (!rule.mayInsert || !rule.insertWhere.isEmpty())
        return rule.mayInsert && marks == rule.insertWhere.values();
    return std::ranges::all_of(std::views::iota(qsizetype{0}, std::ssize(rule.columns)),
                               [&](qsizetype at) { return values[rule.placeOfOld(at)].isEmpty(); });
}

/// A change set's row, from a report's values and those that `insertWhere` names. Empty if it would change
/// nothing.
Result<QStringList> changeIn(QStringList values, const QStringList& marks, const ChangeRule& rule,
                             qint64 number)
{
    const auto checkGiven = [&](qsizetype at) -> Result<> {
        if (!values[at].isEmpty())
            return {};
        return fail(ErrorCode::InputInvalid, QString("Row %1 has no %2, so it cannot be proposed.")
                                                 .arg(number)
                                                 .arg(rule.reportColumns().at(at)));
    };
    for (qsizetype at = 0; at < std::ssize(rule.key); ++at)
        TRY(checkGiven(at));
    const bool isNew = isNewRecord(values, marks, rule);
    bool changes = isNew;
    for (qsizetype at = 0; at < std::ssize(rule.columns); ++at) {
        const qsizetype old = rule.placeOfOld(at);
        if (!rule.columns[at].before.isEmpty())
            TRY(checkGiven(old + 1));
        if (isNew)
            values[old].clear();
        else if (rule.columns[at].before.isEmpty())
            values[old + 1].clear();
        changes = changes || !isSameValue(values[old], values[old + 1], rule.columns[at].type);
    }
    if (rule.mayInsert)
        values << nameOf(isNew ? RowAction::Insert : RowAction::Update);
    return changes ? values : QStringList();
}

QByteArray fileOfChanges(const Rows& rows, const ChangeRule& rule)
{
    const std::vector<ColumnRule> columns = rule.content().columns;
    QStringList headings;
    std::ranges::transform(columns, std::back_inserter(headings), &ColumnRule::name);
    QString text = csvLine(headings);
    for (const QStringList& row : rows)
        text += csvLine(guardingText(row, columns));
    return text.toUtf8();
}

Failure tooManyChanges()
{
    return fail(ErrorCode::InputInvalid,
                QString("A change set can have %L1 rows at most.").arg(kMaxChangedRows));
}

} // namespace

Result<> checkChoice(const Proposal& choice)
{
    if (choice.rows.empty() && choice.where.isEmpty())
        return fail(ErrorCode::Usage, "Choose the rows to propose.");
    return QSet(choice.rows.begin(), choice.rows.end()).size() > kMaxChangedRows ? tooManyChanges()
                                                                                 : Result<>();
}

Result<qint64> tableToPickFrom(const Inspection& report, const ChangeRule& rule)
{
    return TRY(ReportTable::find(report, rule.reportColumns())).index;
}

Result<QByteArray> writeChangeSet(const ArtifactRecord& report, const File& content, const ChangeRule& rule,
                                  const Proposal& choice, const std::stop_token& stop)
{
    const QSet<qint64> numbers(choice.rows.begin(), choice.rows.end());
    const qsizetype width = rule.reportColumns().size();
    const qsizetype marks = rule.insertWhere.size();
    const qint64 index = TRY(tableToPickFrom(report.inspection, rule));
    const ReportTable table
        = ReportTable::find(report.inspection,
                            rule.reportColumns() + rule.insertWhere.keys() + choice.where.keys())
              .value_or(ReportTable{-1});
    if (table.index != index)
        return fail(ErrorCode::InputInvalid, QString("The report's columns are: %1.")
                                                 .arg(report.inspection.tables.at(index).columns.join(", ")));
    for (const qint64 number : numbers) {
        if (number < 1 || number > table.rowCount)
            return fail(
                ErrorCode::InputInvalid,
                QString("The report has rows 1 to %1, and no row %2.").arg(table.rowCount).arg(number));
    }

    const bool hasGuards = report.inspection.mediaType == kCsv || report.inspection.mediaType == kTsv;
    Rows changes;
    InspectorCell inspector = TRY(InspectorCell::start(stop));
    const qint64 last = numbers.isEmpty() ? table.rowCount : std::ranges::max(numbers);
    qint64 chosen = 0;
    for (qint64 number = 0; number < last;) {
        const Rows rows = TRY(inspector.rows({{report.name, &content}, report.inspection},
                                             {number, kRowsPerRead, table.index}))
                              .rows;
        if (rows.empty())
            return fail(ErrorCode::InputInvalid,
                        QString("The report cannot be read past row %1.").arg(number));
        for (const QStringList& row : rows) {
            ++number;
            QStringList values = table.cut(row);
            if (hasGuards)
                std::ranges::transform(values, values.begin(), withoutFormulaGuards);
            const bool isChosen = (numbers.isEmpty() || numbers.contains(number))
                                  && values.sliced(width + marks) == choice.where.values();
            if (!isChosen)
                continue;
            ++chosen;
            if (const QStringList change
                = TRY(changeIn(values.first(width), values.sliced(width, marks), rule, number));
                !change.isEmpty())
                changes.push_back(change);
        }
        if (std::ssize(changes) > kMaxChangedRows)
            return tooManyChanges();
    }
    if (changes.empty())
        return fail(ErrorCode::InputInvalid, chosen == 0 ? "No row has exactly that value."
                                                         : "None of the chosen rows would change anything.");
    return fileOfChanges(changes, rule);
}

Result<QByteArray> writeReverse(const File& content, const ChangeRule& rule)
{
    Rows rows = TRY(readChangeSet(content, rule));
    for (QStringList& row : rows) {
        for (qsizetype at = 0; at < std::ssize(rule.columns); ++at)
            row.swapItemsAt(rule.placeOfOld(at), rule.placeOfOld(at) + 1);
        if (const RowAction action = rule.actionOf(row); action != RowAction::Update)
            row.back() = nameOf(action == RowAction::Insert ? RowAction::Delete : RowAction::Insert);
    }
    std::ranges::reverse(rows); // A later record may refer to an earlier one.
    return fileOfChanges(rows, rule);
}

Result<Rows> readChangeSet(const File& content, const ChangeRule& rule)
{
    const CellFile file{"changes.csv", &content};
    InspectorCell inspector = TRY(InspectorCell::start({}));
    const Inspection checked = TRY(inspector.check(file, rule.content()));
    for (const Finding& finding : checked.findings) {
        if (finding.code.startsWith("schema.") || finding.code.startsWith("uninspected.")
            || finding.code.startsWith("type."))
            return fail(ErrorCode::InputInvalid,
                        QString("The change set cannot be applied as it stands.\n%1: %2")
                            .arg(finding.where, finding.message));
    }
    const qint64 count = checked.tables.empty() ? 0 : checked.tables.front().rowCount;
    Rows rows = TRY(Page::collect({0, std::min(count, kMaxChangedRows)}, [&](const PageRequest& page) {
                    return inspector.rows({file, checked}, page);
                })).rows;
    if (rows.empty() || std::ssize(rows) != count)
        return fail(ErrorCode::InputInvalid, "The change set could not be read whole.");
    for (QStringList& row : rows)
        std::ranges::transform(row, row.begin(), withoutFormulaGuards);
    return rows;
}

} // namespace countersign
