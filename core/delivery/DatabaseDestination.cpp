#include "delivery/DatabaseDestination.h"

#include "base/Text.h"
#include "base/Units.h"
#include "delivery/SqlTransaction.h"

#include <QRegularExpression>

#include <limits>
#include <ranges>

namespace countersign {

namespace {

constexpr qsizetype kMaxNamedRows = 20;
constexpr size_t kEveryRow = std::numeric_limits<size_t>::max();

/// A policy's names hold no quotes.
QString sqlName(QString name)
{
    return '"' + name.replace('.', "\".\"") + '"';
}

/// A number stays text, which the database reads exactly, and a double would not be.
QVariant boundValue(const QString& text, ValueType type)
{
    if (text.isEmpty())
        return {};
    bool fits = false;
    const qlonglong whole = text.toLongLong(&fits);
    if (type == ValueType::Integer && fits)
        return whole;
    return type == ValueType::Boolean ? QVariant(truthOf(text).value_or(false)) : text;
}

/// The name, default and type of each column of the rule's table that the database does not fill by itself.
Result<Rows> defaultsOfColumns(const SqlTransaction& transaction, const DeliveryRequest& request)
{
    const QString& table = request.changeRule.table;
    if (request.effect.kind == DestinationKind::Sqlite)
        return transaction.run(
            "SELECT name, COALESCE(dflt_value, 'NULL'), type FROM pragma_table_info(?) WHERE pk = 0",
            {table.section('.', -1)}, kEveryRow);
    return transaction.run(
        "SELECT attname, COALESCE(pg_get_expr(adbin, adrelid), 'NULL'), format_type(atttypid, atttypmod) "
        "FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum "
        "WHERE attrelid = CAST(CAST(? AS TEXT) AS regclass) AND attnum > 0 AND NOT attisdropped "
        "AND attidentity = '' AND attgenerated = ''",
        {sqlName(table)}, kEveryRow);
}

/// Each table whose rows the database would delete or blank along with a record, and how such a row, c, is
/// matched to the record, t.
Result<Rows> dependentTables(const SqlTransaction& transaction, const DeliveryRequest& request)
{
    const QString& table = request.changeRule.table;
    if (request.effect.kind == DestinationKind::Sqlite)
        return transaction.run(
            R"(SELECT printf('"%w"', m.name), group_concat(printf('t."%w" = c."%w"', COALESCE(f."to", )"
            R"((SELECT name FROM pragma_table_info(f."table") WHERE pk = f.seq + 1)), f."from"), ' AND ') )"
            R"(FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS f WHERE m.type = 'table' )"
            R"(AND f."table" = ? COLLATE NOCASE AND f.on_delete NOT IN ('NO ACTION', 'RESTRICT') )"
            "GROUP BY m.name, f.id",
            {table.section('.', -1)}, kEveryRow);
    return transaction.run(
        "SELECT CAST(CAST(conrelid AS regclass) AS TEXT), "
        "(SELECT string_agg(format('t.%I = c.%I', t.attname, c.attname), ' AND ') "
        "FROM unnest(confkey, conkey) AS k (referred, referring), pg_attribute AS t, pg_attribute AS c "
        "WHERE t.attrelid = confrelid AND t.attnum = referred "
        "AND c.attrelid = conrelid AND c.attnum = referring) FROM pg_constraint "
        "WHERE confrelid = CAST(CAST(? AS TEXT) AS regclass) AND confdeltype IN ('c', 'n', 'd')",
        {sqlName(table)}, kEveryRow);
}

/// As text, since some types, such as json, cannot be compared.
QString differsInPostgres(const QString& column, const QString& constant, const QString& type)
{
    return QString("CAST(%1 AS TEXT) IS DISTINCT FROM CAST(CAST(%2 AS %3) AS TEXT)")
        .arg(column, constant, type);
}

} // namespace

// Columns are qualified, since SQLite takes a bare quoted name that it does not know for a string.
QString DatabaseDestination::keyCondition() const
{
    QStringList parts;
    for (const ChangedColumn& part : request().changeRule.key)
        parts.append(QString("t.%1 = ?").arg(sqlName(part.name)));
    return parts.join(" AND ");
}

QString DatabaseDestination::selection() const
{
    const ChangeRule& rule = request().changeRule;
    // Each twice: SQLite prints a REAL to 15 digits, and most programs to as many as it takes.
    // PostgreSQL prints money with its sign and separators. By way of text, the cast is valid for any type.
    const QString both
        = request().effect.kind == DestinationKind::Sqlite
              ? "CAST(t.%1 AS TEXT), t.%1"
              : "CAST(t.%1 AS TEXT), CASE WHEN pg_typeof(COALESCE(t.%1, NULL)) = CAST('money' AS regtype) "
                "THEN CAST(CAST(CAST(CAST(t.%1 AS TEXT) AS money) AS numeric) AS TEXT) ELSE CAST(t.%1 AS "
                "TEXT) END";
    QStringList columns;
    for (const ChangedColumn& column : rule.columns)
        columns.append(both.arg(sqlName(column.name)));
    return QString("SELECT %1 FROM %2 AS t WHERE %3%4")
        .arg(columns.join(", "), sqlName(rule.table), keyCondition(),
             request().effect.kind == DestinationKind::Postgres ? " FOR UPDATE" : "");
}

std::vector<qsizetype> DatabaseDestination::columnsSetBy(RowAction action) const
{
    const std::vector<ChangedColumn>& columns = request().changeRule.columns;
    std::vector<qsizetype> places;
    for (qsizetype at = 0; at < std::ssize(columns); ++at) {
        if (action != RowAction::Update || !columns[at].before.isEmpty())
            places.push_back(at);
    }
    return places;
}

QString DatabaseDestination::namesOfInsertion() const
{
    QStringList names;
    for (const auto* columns : {&request().changeRule.columns, &request().changeRule.key}) {
        for (const ChangedColumn& column : *columns)
            names.append(sqlName(column.name));
    }
    return names.join(", ");
}

/// Each takes the new values, if it has a use for any, and then the key.
QString DatabaseDestination::statementFor(RowAction action) const
{
    const ChangeRule& rule = request().changeRule;
    if (action == RowAction::Delete)
        return QString("DELETE FROM %1 AS t WHERE %2").arg(sqlName(rule.table), keyCondition());
    if (action == RowAction::Insert)
        return QString("INSERT INTO %1 (%2) VALUES (%3)")
            .arg(sqlName(rule.table), namesOfInsertion(),
                 QStringList(std::ssize(rule.columns) + std::ssize(rule.key), "?").join(", "));
    QStringList assignments;
    for (const qsizetype at : columnsSetBy(action))
        assignments.append(sqlName(rule.columns[at].name) + " = ?");
    return QString("UPDATE %1 AS t SET %2 WHERE %3")
        .arg(sqlName(rule.table), assignments.join(", "), keyCondition());
}

QVariantList DatabaseDestination::keyOf(const QStringList& row) const
{
    QVariantList values;
    for (const ChangedColumn& part : request().changeRule.key)
        values.append(boundValue(row.value(values.size()), part.type));
    return values;
}

QString DatabaseDestination::troubleWith(const QStringList& row, Side side, const Rows& found) const
{
    const ChangeRule& rule = request().changeRule;
    const RowAction action = rule.actionOf(row);
    if (action == (side == Side::Before ? RowAction::Insert : RowAction::Delete))
        return found.empty() ? "" : side == Side::Before ? "is there already" : "is still there";
    if (found.size() != 1)
        return found.empty() ? "is not there" : "is there more than once";
    for (const qsizetype at : columnsSetBy(action)) {
        const QString expected = row.value(rule.placeOfOld(at) + (side == Side::After ? 1 : 0));
        const auto isExpected
            = [&](const QString& form) { return isSameValue(expected, form, rule.columns[at].type); };
        if (std::ranges::none_of(found[0].sliced(2 * at, 2), isExpected))
            return "has another " + rule.columns[at].name;
    }
    return {};
}

Result<> DatabaseDestination::checkHolds(const SqlTransaction& transaction, Side side,
                                         const QString& complaint) const
{
    const ChangeRule& rule = request().changeRule;
    const QString select = selection();
    QStringList named;
    for (qint64 number = 1; const QStringList& row : request().changes) {
        noteProgress();
        const QString trouble = troubleWith(row, side, TRY(transaction.run(select, keyOf(row))));
        if (!trouble.isEmpty())
            named.append(QString("Row %1 (%2) %3.")
                             .arg(QString::number(number),
                                  visible(row.first(std::ssize(rule.key)).join(", ").left(80)), trouble));
        ++number;
    }
    if (named.isEmpty())
        return {};
    return fail(ErrorCode::Conflict, complaint.arg(counted(named.size(), "row")) + '\n'
                                         + named.mid(0, kMaxNamedRows).join(' ')
                                         + (named.size() > kMaxNamedRows ? " …" : ""));
}

Result<> DatabaseDestination::checkNothingIsLost(const SqlTransaction& transaction) const
{
    const ChangeRule& rule = request().changeRule;
    const auto isDeleted = [&](const QStringList& row) { return rule.actionOf(row) == RowAction::Delete; };
    if (std::ranges::none_of(request().changes, isDeleted))
        return {};

    const auto refuseWhere = [&](const QString& condition, const QString& gain) -> Result<> {
        const QString select
            = "SELECT 1 FROM " + sqlName(rule.table) + " AS t WHERE " + keyCondition() + " AND " + condition;
        for (const QStringList& row : request().changes | std::views::filter(isDeleted)) {
            noteProgress();
            if (!TRY(transaction.run(select, keyOf(row))).empty())
                return fail(
                    ErrorCode::Conflict,
                    QString(
                        "The record %1 has been given %2 since it was added. Deleting it would lose that.")
                        .arg(visible(row.first(std::ssize(rule.key)).join(", ").left(80)), visible(gain)));
        }
        return {};
    };
    const QString named = namesOfInsertion();
    for (const QStringList& column : TRY(defaultsOfColumns(transaction, request()))) {
        // A default that is worked out, such as the time, cannot be told from a later value.
        static const QRegularExpression constant(
            R"((?i)\A\(?(?:null|true|false|[-+]?[\d.]+|'(?:[^']|'')*')\)?(?:::[\w ."(),\[\]]+)?\z)");
        const QString name = '"' + QString(column.at(0)).replace('"', "\"\"") + '"';
        if (named.contains(name, Qt::CaseInsensitive) || !column.at(1).contains(constant))
            continue;
        const QString differs = request().effect.kind == DestinationKind::Sqlite
                                    ? "t." + name + " IS NOT " + column.at(1)
                                    : differsInPostgres("t." + name, column.at(1), column.at(2));
        TRY(refuseWhere(differs, "a " + column.at(0)));
    }
    for (const QStringList& table : TRY(dependentTables(transaction, request())))
        TRY(refuseWhere("EXISTS (SELECT 1 FROM " + table.at(0) + " AS c WHERE " + table.at(1) + ')',
                        "a row in " + table.at(0)));
    return {};
}

Result<> DatabaseDestination::applyRow(const SqlTransaction& transaction, const QStringList& row) const
{
    const ChangeRule& rule = request().changeRule;
    const RowAction action = rule.actionOf(row);
    QVariantList values;
    for (const qsizetype at : action == RowAction::Delete ? std::vector<qsizetype>() : columnsSetBy(action))
        values.append(boundValue(row.value(rule.placeOfOld(at) + 1), rule.columns[at].type));
    return outcomeOf(transaction.run(statementFor(action), values + keyOf(row)));
}

Result<> DatabaseDestination::apply(const SqlTransaction& transaction, const std::stop_token& stop) const
{
    TRY(checkHolds(transaction, Side::Before, "The records have changed since the report, in %1."));
    TRY(checkNothingIsLost(transaction));

    for (const QStringList& row : request().changes) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "It was stopped.");
        TRY(applyRow(transaction, row));
        noteProgress();
    }
    return checkHolds(transaction, Side::After,
                      "The database would round or alter what was approved, in %1.");
}

DeliveryResult DatabaseDestination::send(const File&, const Gate& gate, const std::stop_token& stop)
{
    auto transaction = SqlTransaction::begin(request());
    const auto ready = transaction.and_then(
        [&](const std::unique_ptr<SqlTransaction>& open) { return apply(*open, stop).and_then(gate); });
    if (!ready)
        return {ready.error().code == ErrorCode::Conflict ? DeliveryOutcome::Refused
                                                          : DeliveryOutcome::Unsent,
                "Nothing was applied. " + ready.error().message};
    const auto committed = (*transaction)->run("COMMIT");
    // SQLite leaves open a transaction that it could not commit. PostgreSQL takes a ROLLBACK either way.
    if (!committed && request().effect.kind == DestinationKind::Sqlite && (*transaction)->run("ROLLBACK"))
        return {DeliveryOutcome::Unsent, "Nothing was applied. " + committed.error().message};
    transaction->reset();
    const DeliveryResult found = look();
    if (found.outcome == DeliveryOutcome::Verified || !committed)
        return found.outcome == DeliveryOutcome::Verified
                   ? found
                   : DeliveryResult{DeliveryOutcome::Uncertain,
                                    "The commit was not confirmed. " + committed.error().message};
    return {DeliveryOutcome::Accepted, "It was committed. " + found.detail};
}

DeliveryResult DatabaseDestination::look()
{
    const auto holds = SqlTransaction::begin(request()).and_then(
        [this](const std::unique_ptr<SqlTransaction>& transaction) {
            return checkHolds(*transaction, Side::After, "The new values are not there now, in %1.");
        });
    if (!holds)
        return {DeliveryOutcome::Uncertain, holds.error().message};
    return {DeliveryOutcome::Verified, QString("It was applied to %1, and read back.")
                                           .arg(counted(std::ssize(request().changes), "record"))};
}

/// A key of NULL matches no record, and nothing is committed.
Result<QString> DatabaseDestination::test()
{
    const ChangeRule& rule = request().changeRule;
    const auto transaction = TRY(SqlTransaction::begin(request()));
    TRY(transaction->run(selection(), QVariantList(std::ssize(rule.key))));
    const qsizetype updated = std::ssize(columnsSetBy(RowAction::Update));
    if (updated > 0)
        TRY(transaction->run(statementFor(RowAction::Update), QVariantList(std::ssize(rule.key) + updated)));
    if (rule.mayInsert)
        TRY(transaction->run(QString("INSERT INTO %1 (%2) SELECT %2 FROM %1 WHERE 1 = 0")
                                 .arg(sqlName(rule.table), namesOfInsertion())));
    return QString("The table %1 has these columns, and they may be read and %2.")
        .arg(rule.table, !rule.mayInsert ? "updated"
                         : updated > 0   ? "updated, and added to"
                                         : "added to");
}

} // namespace countersign
