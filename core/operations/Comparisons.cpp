#include "operations/Comparisons.h"

#include "base/Json.h"
#include "operations/Tasks.h"

#include <QJsonDocument>

namespace countersign {

namespace {

QJsonObject argumentsFor(const Comparison& comparison, const QString& input)
{
    return {{"policy", comparison.policy}, {"tenant", comparison.tenant}, {"input", input}};
}

Result<QJsonObject> samplePage(Client& client, const Comparison& comparison)
{
    const QJsonObject started = TRY(client.call("task.start",
                                                {{"policy", comparison.policy},
                                                 {"tenant", comparison.tenant},
                                                 {"script", Comparison::kScriptName},
                                                 {"params", QJsonObject{{"sample", comparison.theirs.url}}}},
                                                Comparison::script()));
    const QJsonObject task = TRY(awaitTask(client, started["task"].toString()));
    if (task["output_withheld"].toBool())
        return fail(ErrorCode::RoleMissing, Tr::tr("The policy does not share what its tasks see with you."));
    if (task["state"] != "succeeded")
        return fail(ErrorCode::InputInvalid,
                    task["error"]["message"].toString(task["stderr"].toString().trimmed().section('\n', -1)));
    return QJsonDocument::fromJson(task["stdout"].toString().toUtf8()).object();
}

Result<QJsonObject> sampleFile(Client& client, const Comparison& comparison, const QString& input)
{
    if (const QString path = comparison.inputPaths().value(input); !path.isEmpty())
        TRY(uploadInput(client, argumentsFor(comparison, input), path));
    return client.call("input.sample", argumentsFor(comparison, input));
}

} // namespace

TableSample TableSample::fromJson(const QJsonObject& json)
{
    return {json["name"].toString(), json["hidden"].toBool(), stringsOf(json["columns"]),
            fromJsonArray<QStringList>(json["rows"]), json["row_count"].toInteger()};
}

Result<std::vector<TableSample>> sampleTables(Client& client, const Comparison& comparison,
                                              const QString& input)
{
    const bool isPage = input == Comparison::kTheirInput && !comparison.theirs.url.isEmpty();
    return fromJsonArray<TableSample>(
        TRY(isPage ? samplePage(client, comparison) : sampleFile(client, comparison, input)).value("tables"));
}

Result<QString> startComparison(Client& client, const Comparison& comparison, const QString& supersedes)
{
    const QMap<QString, QString> paths = comparison.inputPaths();
    for (auto input = paths.begin(); input != paths.end(); ++input)
        TRY(uploadInput(client, argumentsFor(comparison, input.key()), *input));
    return TRY(client.call("comparison.run", {{"settings", comparison.toJson()}, {"supersedes", supersedes}}))
        .value("task")
        .toString();
}

Result<QString> startSavedComparison(Client& client, const QString& name)
{
    const QJsonObject saved = TRY(client.call("comparison.get", {{"name", name}}));
    return startComparison(client, Comparison::fromJson(saved["settings"].toObject()));
}

Result<QJsonObject> saveComparison(Client& client, const QString& name, const Comparison& comparison)
{
    return client.call("comparison.save", {{"name", name}, {"settings", comparison.toJson()}});
}

Result<QJsonObject> scheduleComparison(Client& client, const QString& name, Duration every, Duration first)
{
    return client.call(
        "comparison.timing",
        {{"name", name}, {"every_ms", qint64{every.count()}}, {"first_ms", qint64{first.count()}}});
}

} // namespace countersign
