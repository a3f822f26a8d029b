#include "base/Units.h"
#include "executor/drafts/Replay.h"
#include "executor/handlers/Handlers.h"
#include "findings/PlainNames.h"
#include "policy/RuleWords.h"
#include "sandbox/InspectorCell.h"

namespace countersign::handle {

namespace {

constexpr qint64 kReplayedTasks = 20;

Result<Upload> takeSample(const Request& request)
{
    Upload sample = std::exchange(request.peer.uploads, {}).value({});
    if (!sample.content)
        return fail(ErrorCode::Usage, "No file was sent.");
    return sample;
}

Result<Trial> tryAsInput(const InputRule& rule, const Upload& sample, const std::stop_token& stop)
{
    const QString section = "inputs." + rule.name;
    if (sample.content->file().size() > rule.maxSize)
        return Trial{false, section + ".max_size",
                     QString("It would be refused, as it is over %1.").arg(describeSize(rule.maxSize))};
    if (rule.columns.empty())
        return Trial{true, section, "The code would get all of it, as it is."};
    const auto cut
        = TRY(InspectorCell::start(stop))
              .narrow(sample.content->file(), rule.guard().spec(), [](QByteArrayView) { return Result<>(); });
    if (!cut && cut.error().code != ErrorCode::InputInvalid)
        return Failure(cut.error());
    return Trial{cut.has_value(), section + ".columns",
                 cut ? QString("The code would get only %1.").arg(rule.columnNames().join(", "))
                     : "It would be refused: " + cut.error().message};
}

Result<Trial> tryAsArtifact(const Policy& draft, const ArtifactRule* declared, const Upload& sample,
                            const Home& home, const std::stop_token& stop)
{
    if (!declared || declared->changes)
        return Trial{false, "artifacts",
                     "It would be quarantined: the policy lets no task make a file of this name."};
    ArtifactRule rule = *declared;
    const Findings notes = rule.content.dropSourcesBeyond({});
    const auto checked = TRY(InspectorCell::startWithScanners(home, stop))
                             .check({sample.fileName, &sample.content->file()}, rule.content);
    Inspection seen = checked ? *checked : Inspection::cutShortBy(checked.error());
    rule.weigh(seen);
    Findings& findings = seen.findings;
    findings.insert(findings.end(), notes.begin(), notes.end());
    QStringList places;
    for (const EffectRule& effect : draft.effects) {
        if (effect.artifacts.contains(rule.name))
            places << placeNamedBy(effect);
    }
    const QStringList causes = blockingCodesOf(findings);
    return Trial{causes.isEmpty(), "artifacts." + rule.name,
                 !causes.isEmpty() ? QString("It would be quarantined, for: %1.").arg(plainFindings(causes))
                 : places.isEmpty()
                     ? "It would pass its checks, but no destination takes it."
                     : "It would pass its checks, and could be approved for " + places.join(" and "),
                 findings};
}

// Nothing is looked up or dialled, so a name that leads to a local address is not noticed here.
Result<Trial> addressTrial(const QString& address, const NetworkRule& network)
{
    const QString asked = address.simplified();
    const QString method = asked.contains(' ') && !asked.section(' ', 0, 0).contains(':')
                               ? asked.section(' ', 0, 0).toUpper()
                               : "GET";
    const Url url = TRY(
        Url::parse(asked.startsWith(method + ' ', Qt::CaseInsensitive) ? asked.section(' ', 1) : asked));
    const QString section = method == "POST" ? "network.queries" : "network.allow";
    const UrlRule* rule = network.ruleFor(method, url);
    if (!rule)
        return Trial{false, section, "It would be refused. " + network.check(method, url).error().message};
    if (const auto pinned = url.address().isEmpty() ? Addresses() : pinAddresses(url, {network}, {}, {});
        !pinned)
        return Trial{false, "network.private", "It would be refused. " + pinned.error().message};
    QString sentence = "It would be allowed, by " + rule->text();
    for (const CredentialRule& credential : network.credentials) {
        if (credential.rule.allows(method, url))
            sentence += QString("\nThe secret %1 would be added to it.").arg(credential.secret);
    }
    return Trial{true, section, sentence};
}

Result<> startFileTrial(const Respond<Trial>& respond, const TryFile& asked, const Upload& sample,
                        const Request& request, const Policy& draft)
{
    const QString input = asked.input;
    const QString artifact = asked.artifact;
    if ((!input.isEmpty() && !draft.input(input)) || (!artifact.isEmpty() && !draft.artifact(artifact)))
        return fail(ErrorCode::Usage, QString("The policy has no \"%1\".").arg((input + artifact).left(80)));
    request.executor.previews.run(
        draft.tenant,
        [=, home = request.store().home()](const std::stop_token& stop) {
            return !input.isEmpty() ? tryAsInput(*draft.input(input), sample, stop)
                                    : tryAsArtifact(draft,
                                                    artifact.isEmpty() ? draft.ruleForFile(sample.fileName)
                                                                       : draft.artifact(artifact),
                                                    sample, home, stop);
        },
        respond);
    return {};
}

// It is logged, since it opens files that the caller has not asked to see.
Result<> startReplay(const Respond<ReplayReport>& respond, const Request& request, const Policy& draft)
{
    const Store& store = request.store();
    std::vector<Replay> replays;
    qint64 stepsLeft = kMaxSteps; // So that reading them holds up nobody.
    for (const TaskRecord& task : store.tasksUnder(draft.tenant, draft.name, kReplayedTasks)) {
        if (task.isRehearsal())
            continue;
        const TaskContext context = request.store().context(task.id);
        replays.push_back({task, context.current, draft, store.steps(task.id), store.artifactsOfTask(task.id),
                           request.store().home(), store.blobs(),
                           visibilityOfArtifacts(request.caller, context) == Visibility::Reviewer});
        stepsLeft -= std::ssize(replays.back().steps);
        if (stepsLeft <= 0)
            break;
    }
    if (!replays.empty())
        request.store().commit({"policy.replayed",
                                draft.tenant,
                                request.caller.name,
                                {{"policy", draft.name}, {"sha256", Digest::of(request.body).hex()}}});
    request.executor.chores.run(
        draft.tenant,
        [replays = std::make_shared<const std::vector<Replay>>(std::move(replays))](
            const std::stop_token& stop) -> Result<ReplayReport> {
            std::vector<ReplayedTask> changed;
            for (const Replay& replay : *replays) {
                if (const QStringList found = replay.differences(stop); !found.isEmpty())
                    changed.push_back({replay.task.id, replay.task.requester, replay.task.created, found});
            }
            return ReplayReport{std::ssize(*replays), changed};
        },
        respond);
    return {};
}

} // namespace

Result<Nothing> uploadSample(const Request& request, const UploadSample& asked)
{
    return receiveUpload(request, asked, {}, request.caller.tenants().front(),
                         [](qint64) { return Result<>(); });
}

Result<> readSample(const Request& request, const ReadSample&, const Respond<TableSamples>& respond)
{
    const Upload sample = TRY(takeSample(request));
    request.executor.previews.run(
        request.caller.tenants().front(),
        [sample](const std::stop_token& stop) -> Result<TableSamples> {
            return TRY(InspectorCell::start(stop))
                .sample({sample.fileName, &sample.content->file()}, {.rows = 100, .leastColumns = 1});
        },
        respond);
    return {};
}

Result<> tryAddress(const Request& request, const TryAddress& asked, const Respond<Trial>& respond)
{
    return withDraft(request, respond, [respond, asked](const Request&, const Policy& draft) {
        return addressTrial(asked.url, draft.network).map(respond);
    });
}

Result<> tryFile(const Request& request, const TryFile& asked, const Respond<Trial>& respond)
{
    const Upload sample = TRY(takeSample(request));
    return withDraft(request, respond, std::bind_front(startFileTrial, respond, asked, sample));
}

Result<> replayTasks(const Request& request, const ReplayTasks&, const Respond<ReplayReport>& respond)
{
    return withDraft(request, respond, std::bind_front(startReplay, respond));
}

} // namespace countersign::handle
