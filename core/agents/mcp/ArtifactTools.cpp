#include "agents/FileContent.h"
#include "agents/mcp/Tool.h"
#include "base/States.h"
#include "findings/MediaTypes.h"
#include "operations/RemoteFile.h"

#include <ranges>

namespace countersign::mcp {

namespace {

constexpr qsizetype kMaxShownFindings = 20;
constexpr qsizetype kMostReturnedChars = 10'000; ///< Of its code, and of its text.

QString nextStepFor(const ArtifactView& artifact)
{
    using enum ArtifactState;
    static const QMap<ArtifactState, QString> byState{
        {Checking, "It is being checked. Ask list_artifacts again shortly."},
        {Candidate, "It waits for a person to approve it, which may take hours. Do not wait: tell the user."},
        {Quarantined,
         "It cannot be approved. Mend what the findings say, and submit it again from an open task."},
        {Returned, "Mend what the reviewer says, and submit it again with this id as supersedes."},
        {Approved, "It was approved. Its deliveries say whether it has arrived."}};
    if (artifact.rehearsal && artifact.state == Quarantined)
        return "The rehearsal's file would be quarantined, and the real one is likely to be. Mend what the "
               "findings "
               "say, and submit it again.";
    if (artifact.rehearsal && artifact.state == Approved)
        return "The real file was approved. You are not told of its deliveries.";
    if (orEmpty(artifact.paused))
        return "Work is paused, and it is held until a person resumes that. Tell the user.";
    const bool isCall = artifact.mediaType == kToolCall;
    if (artifact.state == Quarantined && isCall)
        return "It cannot be approved. Mend what the findings say, and call the tool again.";
    if (artifact.state == Returned && isCall)
        return "Mend what the reviewer says, and call the tool again.";
    if (artifact.state == Candidate
        && std::ranges::count(artifact.findings, "output.unsendable", &Finding::code) > 0)
        return "It cannot be sent as mail. Mend what the findings say, and submit it again with this id as "
               "supersedes.";
    if (artifact.state == Candidate && !isCall && orEmpty(artifact.askedEffect).isEmpty())
        return "Say where it should go, with request_delivery. " + byState[Candidate];
    return byState.value(artifact.state, "Nothing more will happen to it.");
}

} // namespace

QJsonObject describeArtifact(const ArtifactView& artifact)
{
    using View = ArtifactView;
    QJsonObject json = pick(artifact, &View::id, &View::task, &View::name, &View::state, &View::size,
                            &View::sha256, &View::created, &View::askedEffect, &View::supersedes,
                            &View::supersededBy, &View::decisions, &View::rehearsal);
    QJsonArray findings;
    for (const Finding& finding : artifact.findings | std::views::take(kMaxShownFindings))
        findings.append(Finding{finding.code, finding.severity, finding.where, finding.message}.toJson());
    QJsonArray deliveries;
    for (const DeliveryView& delivery : artifact.deliveries)
        deliveries.append(pick(delivery, &DeliveryView::effect, &DeliveryView::destination,
                               &DeliveryView::state, &DeliveryView::reply));
    json["findings"] = findings;
    json["deliveries"] = deliveries;
    json["next"] = nextStepFor(artifact);
    return json;
}

ToolResult waitingAction(const ArtifactView& artifact)
{
    QJsonObject facts = describeArtifact(artifact);
    if (artifact.deliveries.empty())
        facts["next"] = "Nothing has been sent. " + facts.value("next").toString();
    ToolResult result = ToolResult::of(facts);
    result.isError = artifact.state == ArtifactState::Quarantined;
    return result;
}

Result<ArtifactView> onceChecked(const ToolCall& call, const ArtifactId& id, const QDeadlineTimer& deadline)
{
    const auto isSettled = [&](const ArtifactView& artifact) {
        return artifact.state != ArtifactState::Checking || call.cancellation.stop_requested();
    };
    return call.client.askUntil(GetArtifact{id}, isSettled, deadline);
}

Result<ToolResult> submitArtifact(const ToolCall& call)
{
    const QDeadlineTimer deadline(kLongestCall);
    const QString path = TRY(call.arguments.text("path"));
    const QString supersedes = TRY(call.arguments.text("supersedes", ""));
    const ArtifactId id = TRY(TRY(call.task()).submit(path, supersedes));
    const ArtifactView artifact = TRY(onceChecked(call, id, deadline));
    ToolResult result = ToolResult::of(describeArtifact(artifact));
    result.isError = artifact.state == ArtifactState::Quarantined;
    return result;
}

Result<ToolResult> requestDelivery(const ToolCall& call)
{
    const QString id = TRY(call.arguments.text("artifact"));
    const QString effect = TRY(call.arguments.text("effect"));
    return ToolResult::of(describeArtifact(TRY(call.client.ask(AskForDelivery{id, effect}))));
}

Result<ToolResult> getArtifact(const ToolCall& call)
{
    const ArtifactView artifact = TRY(call.client.ask(GetArtifact{TRY(call.arguments.text("artifact"))}));
    const TaskView task = TRY(call.client.ask(GetTask{artifact.task}));
    QJsonObject facts = describeArtifact(artifact);
    facts["code"] = task.script.left(kMostReturnedChars);
    if (task.script.size() > kMostReturnedChars)
        facts["code_is_cut_short"] = true;
    facts["to_go_on"] = "start_task with resume set to its task gives you that task's inputs, and its files "
                        "in inputs/earlier/.";
    // Not every policy shares it, and `to_go_on` then says how code can have it.
    const bool isShort = artifact.size <= kMostReturnedChars;
    const auto content
        = isShort ? RemoteFile{{artifact.id}}.bytes(call.client, {0, artifact.size}) : QByteArray();
    if (const auto text = content && isShort ? plainTextOf(*content) : std::nullopt)
        facts["text"] = *text;
    return ToolResult::of(facts);
}

Result<ToolResult> listArtifacts(const ToolCall& call)
{
    const QString task = TRY(call.arguments.text("task", ""));
    const auto state
        = fromName<ArtifactState>(TRY(call.arguments.choice("state", allNames<ArtifactState>(), "")));
    const qint64 limit = TRY(call.arguments.number("limit", 1, 100, 20));
    QJsonArray found;
    ListOwnArtifacts wanted{.state = state};
    if (!task.isEmpty())
        wanted.task = task;
    TRY(call.client.forEach(wanted, [&](const ArtifactView& artifact) {
        found.append(describeArtifact(artifact));
        return found.size() < limit;
    }));
    return ToolResult::of({{"artifacts", found}});
}

} // namespace countersign::mcp
