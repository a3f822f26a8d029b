#include "operations/Comparisons.h"

#include "operations/Tasks.h"

#include <QJsonDocument>

namespace countersign {

namespace {

UnderPolicy policyOf(const Comparison& comparison)
{
    return {comparison.policy, comparison.tenant};
}

Result<TableSamples> samplePage(Client& client, const Comparison& comparison, TaskId* reader)
{
    const TaskId sampling = TRY(client.ask(SamplePage{policyOf(comparison), comparison.theirs.url})).task;
    if (reader)
        *reader = sampling;
    const TaskView task = TRY(awaitTask(client, sampling));
    if (task.outputWithheld)
        return fail(ErrorCode::RoleMissing, Tr::tr("The policy does not share what its tasks see with you."));
    if (task.state != TaskState::Succeeded)
        return fail(ErrorCode::InputInvalid,
                    task.error ? task.error->message : task.standardError.trimmed().section('\n', -1));
    return decode<TableSamples>(QJsonDocument::fromJson(task.standardOutput.toUtf8()).object());
}

Result<TableSamples> sampleFile(Client& client, const Comparison& comparison, const QString& input)
{
    if (const QString path = comparison.inputPaths().value(input); !path.isEmpty())
        TRY(uploadInput(client, policyOf(comparison), input, path));
    const ComparedTable& table = input == Comparison::kOurInput ? comparison.ours : comparison.theirs;
    return client.ask(SampleInput{policyOf(comparison), input, table.encoding});
}

} // namespace

Result<std::vector<TableSample>> sampleTables(Client& client, const Comparison& comparison,
                                              const QString& input, TaskId* reader)
{
    const bool isPage = input == Comparison::kTheirInput && !comparison.theirs.url.isEmpty();
    return TRY(isPage ? samplePage(client, comparison, reader) : sampleFile(client, comparison, input))
        .tables;
}

Result<TaskId> startComparison(Client& client, const Comparison& comparison, const ArtifactId& supersedes,
                               const QString& savedAs, const QString& title)
{
    const QMap<QString, QString> paths = comparison.inputPaths();
    for (auto input = paths.begin(); input != paths.end(); ++input)
        TRY(uploadInput(client, policyOf(comparison), input.key(), *input));
    return TRY(client.ask(RunComparison{comparison, supersedes, savedAs, title})).task;
}

Result<TaskId> saveAndStartComparison(Client& client, const Comparison& comparison, const QString& name,
                                      const ArtifactId& supersedes, const QString& title)
{
    if (!name.isEmpty())
        TRY(client.ask(SaveComparison{name, comparison}));
    return startComparison(client, comparison, supersedes, name, title);
}

} // namespace countersign
