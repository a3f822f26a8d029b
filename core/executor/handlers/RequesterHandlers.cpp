#include "executor/access/Views.h"
#include "executor/approval/Actions.h"
#include "executor/approval/Approval.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

Result<ListPage<ArtifactView>> listOwnArtifacts(const Request& request, const ListOwnArtifacts& asked)
{
    return listPage<ArtifactView>(
        request.store().artifactsRequestedBy(request.caller, {orEmpty(asked.task), asked.state},
                                             orEmpty(asked.after), kRecordsPerPage),
        [&](const ArtifactRecord& artifact) -> Result<ArtifactView> {
            const ArtifactCase subject = caseOf(request.store(), request.caller, artifact);
            if (subject.context.task.requesterId != request.caller.id) // An earlier holder of the name.
                return noSuch("artifact", artifact.id);
            if (asked.state && subject.artifact.state != *asked.state)
                return noSuch("artifact", artifact.id);
            ArtifactView shown = view::artifact(request.store(), subject, view::Detail::Brief);
            shown.decisions = view::decisions(request.store(), subject);
            return shown;
        });
}

Result<ArtifactView> askForDelivery(const Request& request, const AskForDelivery& asked)
{
    ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, asked.id));
    ArtifactRecord& artifact = subject.artifact;
    if (subject.context.task.requesterId != request.caller.id)
        return fail(ErrorCode::TaskNotPermitted, "Only its requester can ask for a file's delivery.");
    TRY(subject.context.unpaused);
    if (artifact.isClosed() || artifact.state == ArtifactState::Quarantined)
        return fail(artifact.isClosed() ? ErrorCode::ArtifactState : ErrorCode::ArtifactQuarantined,
                    QString("This file is %1, so it cannot be delivered. Mend what its findings or comments "
                            "say, and submit it again.")
                        .arg(nameOf(artifact.state)));
    QStringList offered;
    const QString& wanted = asked.effect;
    for (const EffectRule& effect : effectsFor(subject)) {
        offered << effect.name;
        // The reason quotes the file.
        if (effect.name == wanted && artifact.state != ArtifactState::Checking
            && isShared(Shares::Output, subject.visibility, subject.context))
            TRY(checkSuits(artifact, effect));
    }
    if (!offered.contains(wanted))
        return fail(ErrorCode::ApprovalDestination,
                    QString("The policy does not send this file to \"%1\". Its effects for it are: %2.")
                        .arg(wanted.left(80), offered.isEmpty() ? "none" : offered.join(", ")));
    if (std::exchange(artifact.askedEffect, wanted) != wanted) {
        const QSet<QString> ids{artifact.id, ArtifactRecord::knownAs(artifact.id)};
        request.store().commit({"delivery.asked",
                                artifact.tenant,
                                request.caller.name,
                                {{"artifact", artifact.id}, {"effect", wanted}}},
                               [&](Store::Writer& writer) {
                                   for (const QString& id : ids) {
                                       if (auto stored = request.store().artifact(id)) {
                                           stored->askedEffect = wanted;
                                           writer.update(*stored);
                                       }
                                   }
                               });
    }
    return view::artifact(request.store(), subject, view::Detail::Full);
}

} // namespace countersign::handle
