#include "policy/ChangeRule.h"

#include "base/Text.h"
#include "policy/Policy.h"

#include <QRegularExpression>

namespace countersign {

namespace {

void checkSqlName(const Section& section, const QString& key, const QString& name)
{
    static const QRegularExpression plain(R"(\A[\p{L}_][\p{L}\p{N}_ -]{0,49}\z)");
    if (!plain.match(name).hasMatch())
        section.complain(
            key, Tr::tr("must be a name of up to 50 letters, digits, spaces, dashes and underscores."));
}

/// The type that the report declares for the column that `key` names.
ValueType typeInReport(const Section& section, const QString& key, const ArtifactRule& report)
{
    section.require(key);
    QStringList names;
    for (const ColumnRule& column : report.content.columns) {
        if (column.name == section.text(key))
            return column.type;
        names.append(column.name);
    }
    if (section.has(key))
        section.complain(key, names.isEmpty()
                                  ? Tr::tr("needs the report to list its columns.")
                                  : Tr::tr("is not a column of the report. The nearest is \"%1\".")
                                        .arg(nearest(section.text(key), names)));
    return ValueType::Text;
}

} // namespace

ChangeRule ChangeRule::read(const Section& section, const Policy& policy)
{
    section.allowOnly({"report", "table", "key", "columns", "insert"});
    section.require("table");
    ChangeRule rule{section.text("report"), section.text("table")};
    for (const QString& part :
         {rule.table.section('.', 0, 0), rule.table.section('.', rule.table.contains('.') ? 1 : 0)})
        checkSqlName(section, "table", part);
    const ArtifactRule* report = policy.artifact(rule.report);
    if (!report) {
        section.complain("report", Tr::tr("must name one of this policy's artifacts."));
        return rule;
    }

    if (section.hasSection("insert")) {
        rule.insertWhere = section.valuesByKey("insert");
        for (const QString& name : rule.insertWhere.keys()) {
            if (!report->content.column(name))
                section.section("insert").complain(name, Tr::tr("is not a column of the report."));
        }
    }
    rule.mayInsert = section.hasSection("insert") || section.flag("insert");

    const Section key = section.section("key");
    for (const QString& name : key.keys()) {
        checkSqlName(key, name, name);
        rule.key.push_back({name, key.text(name), {}, typeInReport(key, name, *report)});
    }
    const Section columns = section.section("columns");
    for (const QString& name : columns.keys()) {
        checkSqlName(columns, name, name);
        const Section column = columns.section(name);
        column.allowOnly({"old", "new"});
        const ValueType type
            = typeInReport(column, rule.mayInsert && !column.has("old") ? "new" : "old", *report);
        if (typeInReport(column, "new", *report) != type)
            column.complain("new", Tr::tr("must have the same type in the report as old has."));
        if (key.keys().contains(name, Qt::CaseInsensitive))
            columns.complain(name, Tr::tr("is a part of the key, which cannot change."));
        rule.columns.push_back({name, column.text("old"), column.text("new"), type});
    }
    if (rule.key.empty())
        section.complain("key", Tr::tr(R"(is required, as in { sku = "product" }.)"));
    if (rule.columns.empty())
        section.complain(
            "columns",
            Tr::tr(R"(is required, as in { price = { old = "our_value", new = "supplier_value" } }.)"));
    return rule;
}

QStringList ChangeRule::reportColumns() const
{
    QStringList names;
    for (const ChangedColumn& part : key)
        names << part.before;
    for (const ChangedColumn& column : columns)
        names << column.before << column.after;
    return names;
}

RowAction ChangeRule::actionOf(const QStringList& row) const
{
    return fromName<RowAction>(mayInsert ? row.value(placeOfOld(std::ssize(columns))) : QString())
        .value_or(RowAction::Update);
}

ContentRule ChangeRule::content() const
{
    ContentRule content{.type = "text/csv"};
    for (const ChangedColumn& part : key) {
        content.key.append(part.name);
        content.columns.push_back({part.name, part.type, true});
    }
    for (const ChangedColumn& column : columns) {
        content.columns.push_back({column.name + "_before", column.type, false});
        content.columns.push_back({column.name + "_after", column.type, false});
    }
    if (mayInsert)
        content.columns.push_back({"row_action", ValueType::Text, true, allNames<RowAction>()});
    return content;
}

} // namespace countersign
