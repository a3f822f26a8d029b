#include "operations/Sample.h"

#include "base/Tr.h"
#include "client/Signing.h"
#include "operations/Administration.h"
#include "operations/Starters.h"
#include "operations/Tasks.h"
#include "policy/Policy.h"

#include <QDir>
#include <QFileInfo>

namespace countersign {

namespace {

constexpr const char* kSamplePolicy = "sample-report";
constexpr const char* kSampleAgent = "sample-agent";

QString samplePolicyFor(const QString& tenant, const QString& folder)
{
    return withChoices(QString::fromUtf8(resourceFile("sample/sample-report.toml")),
                       {tenant, {kSampleAgent}, folder});
}

/// A policy of that name that someone has written or edited is never replaced.
Result<> applySamplePolicy(Client& client, const QString& tenant, const QString& folder)
{
    const QString wanted = samplePolicyFor(tenant, folder);
    const auto existing = client.ask(GetPolicy{kSamplePolicy, tenant});
    if (!existing && existing.error().code != ErrorCode::NotFound)
        return outcomeOf(existing);
    if (existing) {
        const QString text = orEmpty(existing->text);
        if (text == wanted)
            return {};
        const QList<EffectRule> effects = TRY(Policy::parse(text)).effects;
        if (effects.empty() || text != samplePolicyFor(tenant, effects.front().path))
            return fail(ErrorCode::Conflict,
                        Tr::tr("The policy \"%1\" has been edited, and the sample would replace it.")
                            .arg(kSamplePolicy));
    }
    return outcomeOf(applyPolicy(client, wanted, {{}, existing ? existing->version : 0}));
}

Result<ArtifactView> makeSampleReport(const Home& home, const NewAgent& enrolled)
{
    Client agent = TRY(Client::openAs(home, {.token = enrolled.token}));
    const UnderPolicy policy{kSamplePolicy, enrolled.tenant};
    const File costs = TRY(File::inMemory(resourceFile("demo/costs.csv")));
    TRY(upload(agent, UploadInput{{}, policy.policy, policy.tenant, "costs"}, "costs.csv", costs));
    StartTask start{policy, "costs_by_category.py"};
    start.title = Tr::tr("Costs by category (a sample)");
    const TaskId id = TRY(agent.ask(start, resourceFile("sample/" + start.script))).task;
    TaskView task = TRY(awaitTask(agent, id));
    if (task.error)
        return Failure(*task.error);
    if (task.artifacts.empty())
        return fail(ErrorCode::CellFailed, Tr::tr("The sample made no report. Its task says why."));
    return std::move(task.artifacts.front());
}

} // namespace

Result<> prepareInbox(const Home& home, const QString& folder)
{
    if (folder.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose a folder for approved files."));
    if ((folder + '/').startsWith(home.path() + '/'))
        return fail(ErrorCode::Usage,
                    Tr::tr("The folder for approved files cannot be inside Countersign's own home."));
    if (!QDir().mkpath(folder) || !QFileInfo(folder).isWritable())
        return fail(ErrorCode::Storage, Tr::tr("Files cannot be written in %1.").arg(folder));
    return {};
}

Result<ArtifactView> runSample(Client& client, const QString& tenant, const QString& folder)
{
    if (!client.home().remote()) // A team's folders are on another machine.
        TRY(prepareInbox(client.home(), folder));
    // First, so that the policy never names an agent of that name who is somebody else.
    const NewAgent enrolled = TRY(submitChange(client, tenant, AddAgent{kSampleAgent}));
    auto report = applySamplePolicy(client, tenant, folder).and_then([&] {
        return makeSampleReport(client.home(), enrolled);
    });
    // On a connection of its own, since the caller's may have been called off meanwhile.
    Client tidier = TRY(Client::openAs(client.home(), client.identity()));
    TRY(submitChange(tidier, tenant, RemoveAgent{kSampleAgent}));
    return report;
}

} // namespace countersign
