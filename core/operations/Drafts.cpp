#include "operations/Drafts.h"

#include "base/Units.h"
#include "operations/Comparisons.h"
#include "operations/Tasks.h"
#include "policy/PolicyDiff.h"
#include "policy/Worksheet.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign {

namespace {

/// Text, unless every value has the form that the checks would ask of another type.
ValueType typeOfColumn(const TableSample& sample, qsizetype column)
{
    // Leading zeros belong to an identifier.
    static const std::vector<std::pair<ValueType, QRegularExpression>> forms{
        {ValueType::Number,
         QRegularExpression(R"(\A[+-]?(0|[1-9]\d{0,14})(\.\d+([eE][+-]?\d{1,3})?|,\d{1,2})?\z)")},
        {ValueType::Date, QRegularExpression(R"(\A\d{4}-\d\d-\d\d\z)")},
        {ValueType::DateTime, QRegularExpression(R"(\A\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*\z)")},
        {ValueType::Boolean, QRegularExpression(R"(\A(?i:true|false|yes|no)\z)")},
        {ValueType::Url, QRegularExpression(R"(\Ahttps?://\S+\z)")}};
    QStringList values;
    for (const QStringList& row : sample.rows)
        values.append(row.value(column).trimmed());
    values.removeAll(QString());
    for (const auto& [type, form] : forms) {
        if (!values.isEmpty() && values.filter(form).size() == values.size())
            return type;
    }
    return ValueType::Text;
}

} // namespace

QString describeImpact(const PolicyPreview& preview)
{
    if (preview.unchanged)
        return Tr::tr("This is the version in force, so applying it changes nothing.");
    if (preview.base == 0)
        return Tr::tr("This is a new policy, so it voids no approval.");
    const QString voids
        = preview.voided == 0
              ? Tr::tr("Applying it voids any approval that was signed but not yet handed in.")
              : Tr::tr("Applying it voids %1, and any that was signed but not yet handed in.")
                    .arg(counted(preview.voided, "approval"));
    return preview.rechecked == 0
               ? voids
               : voids + ' ' + Tr::tr("%1 will be checked again.").arg(counted(preview.rechecked, "file"));
}

QString describeGap(const Gap& gap)
{
    return Tr::tr("Risk: %1").arg(gap.message);
}

QString describePolicyChange(const PolicyChange& change)
{
    const std::array forms{Tr::tr("Wider · %1 · %2"), Tr::tr("Narrower · %1 · %2"),
                           Tr::tr("Changed · %1 · %2")};
    return forms.at(static_cast<size_t>(change.direction)).arg(titleOf(change.question), change.sentence);
}

Result<Trial> tryFile(Client& client, const QString& draft, const QString& path, const TryFile& as)
{
    TRY(upload(client, UploadSample(), path));
    return client.ask(as, draft.toUtf8());
}

Result<Explained<ReplayReport>> replayTasks(Client& client, const QString& draft)
{
    Explained<ReplayReport> answer{TRY(client.ask(ReplayTasks(), draft.toUtf8()))};
    const qint64 replayed = answer.replayed;
    const size_t changed = answer.tasks.size();
    answer.sentence = replayed == 0 ? Tr::tr("No task has run under this policy yet.")
                      : changed == 0
                          ? Tr::tr("Nothing would change for the last %1.").arg(counted(replayed, "task"))
                          : Tr::tr("Something would change for %1 of the last %2.")
                                .arg(QString::number(changed), counted(replayed, "task"));
    return answer;
}

Result<QJsonArray> columnsOfSample(Client& client, const QString& path)
{
    TRY(upload(client, UploadSample(), path));
    const std::vector<TableSample> tables = TRY(client.ask(ReadSample())).tables;
    const auto longest = std::ranges::max_element(
        tables, {}, [](const TableSample& each) { return std::pair(!each.hidden, each.rowCount); });
    QJsonArray columns;
    for (qsizetype at = 0; longest != tables.end() && at < longest->columns.size(); ++at) {
        QJsonObject column{{"name", longest->columns[at].simplified()}};
        if (const ValueType type = typeOfColumn(*longest, at); type != ValueType::Text)
            column["type"] = nameOf(type);
        if (!longest->columns[at].simplified().isEmpty())
            columns.append(column);
    }
    return columns;
}

} // namespace countersign
