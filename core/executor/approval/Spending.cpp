#include "executor/approval/Spending.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "executor/approval/Addressing.h"

namespace countersign {
namespace {

/// The one for this effect that any of the files waits in.
std::optional<DeliveryRecord> waitingDelivery(const Store& store, const std::vector<ArtifactRecord>& files,
                                              const QString& effect)
{
    for (const ArtifactRecord& file : files) {
        for (const DeliveryRecord& delivery : store.deliveriesOf(file.id)) {
            if (delivery.effect == effect && delivery.state == DeliveryState::Waiting)
                return delivery;
        }
    }
    return std::nullopt;
}

Result<> checkNotSentTo(const Store& store, const ArtifactRecord& file, const QString& effect)
{
    for (const DeliveryRecord& earlier : store.deliveriesOf(file.id)) {
        if (earlier.effect == effect && earlier.hasLeft())
            return fail(ErrorCode::ApprovalSpent,
                        QString("This file has already been sent to \"%1\".").arg(effect));
    }
    return {};
}

} // namespace

Result<QString> nextDestination(const CachedStore& store, const Principal& approver,
                                const std::vector<ArtifactRecord>& files, const EffectRule& effect,
                                const PathFacts& place)
{
    const QStringList destinations
        = TRY(destinationsFor(store.context(files.front().task).current, files, effect, place.resolved));
    for (const ArtifactRecord& file : files) {
        TRY(checkNotUncertain(store, file, destinations.front())
                .and_then([&] { return checkNotSentTo(store, file, effect.name); })
                .map_error([&](const Error& error) {
                    return files.size() > 1 ? aboutFile(file.name, error) : error;
                }));
    }
    if (const auto waiting = waitingDelivery(store, files, effect.name)) {
        if (!waiting->isOf(files))
            return fail(ErrorCode::ApprovalPayload,
                        waiting->isSet() ? QString("An approval is already waiting for a set of %1. Approve "
                                                   "exactly that set, or revoke it first.")
                                               .arg(counted(std::ssize(waiting->files), "file"))
                                         : QString("An approval is already waiting for one of these files "
                                                   "alone. Approve that alone, or revoke it first."));
        const auto isTheirs = [&](const VerifiedApproval& a) {
            return a.statement().signer == approver.name && a.statement().expires > waiting->due;
        };
        if (std::ranges::any_of(approvalsSpentOn(store, *waiting), isTheirs))
            return fail(ErrorCode::ApprovalSpent,
                        QString("%1 has already approved this.").arg(approver.name));
        return waiting->destination;
    }
    for (const QString& destination : destinations) {
        if (!isTaken(store, files, destination, place))
            return destination;
    }
    return fail(ErrorCode::ApprovalDestination,
                QString("Both %1 are taken. It may have been sent before. If not, move one of those away.")
                    .arg(destinations.join(" and ")));
}

Result<QString> spendApproval(CachedStore& store, const Decision& decision, const PathFacts& place)
{
    TRY(decision.checkUnspent(store));
    const VerifiedApproval approval = TRY(VerifiedApproval::check(store, decision));
    const ArtifactBinding& signedFor = approval.statement().binding;
    const std::vector<ArtifactRecord>& files = approval.files();
    const ArtifactRecord& artifact = files.front();
    if (placeIn(signedFor.destination) != place.resolved)
        return fail(ErrorCode::ApprovalDestination,
                    "The address that was signed is not where the policy sends this file.");
    const QString expected = TRY(nextDestination(store, decision.signer(), files, approval.effect(), place));
    const auto waiting = waitingDelivery(store, files, signedFor.effect);
    if (signedFor.destination != expected && (waiting || isTaken(store, files, signedFor.destination, place)))
        return fail(ErrorCode::ApprovalDestination,
                    QString("The address that was signed is no longer free. Approve it again, for %1.")
                        .arg(expected));

    const DeliveryRecord delivery = waiting.value_or(
        DeliveryRecord{.id = newId("del"),
                       .tenant = artifact.tenant,
                       .artifact = artifact.id,
                       .digest = approval.statement().digest(),
                       .effect = signedFor.effect,
                       .destination = signedFor.destination,
                       .created = store.now(),
                       .policyVersion = store.context(artifact.task).currentVersion.version,
                       .files = approval.statement().setFiles()});
    DecisionRecord spent = decision.record(store.now());
    spent.delivery = delivery.id;
    store.commit(decision.event("artifact.approved", delivery.describedIn({{"effect", delivery.effect}})),
                 [&](Store::Writer& writer) {
                     if (!waiting)
                         writer.add(delivery);
                     writer.add(spent);
                 });
    return delivery.id;
}

std::vector<VerifiedApproval> approvalsSpentOn(const CachedStore& store, const DeliveryRecord& delivery)
{
    std::map<QString, VerifiedApproval> bySigner;
    for (const DecisionRecord& record : store.decisionsOn(delivery.artifact)) {
        if (record.delivery != delivery.id)
            continue;
        const auto approval
            = Decision::verify(store, record.envelope.toUtf8(), {Action::Approve})
                  .and_then([&](const Decision& d) { return VerifiedApproval::check(store, d); });
        if (approval && approval->statement().digest() == delivery.digest && delivery.isOf(approval->files())
            && approval->statement().binding.destination == delivery.destination)
            bySigner.insert_or_assign(approval->statement().signer, *approval);
    }
    std::vector<VerifiedApproval> approvals;
    approvals.reserve(bySigner.size());
    for (const auto& [signer, approval] : bySigner)
        approvals.push_back(approval);
    return approvals;
}

} // namespace countersign
