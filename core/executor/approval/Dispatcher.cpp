#include "executor/approval/Dispatcher.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "executor/approval/Addressing.h"
#include "executor/approval/DeliverySender.h"
#include "executor/workflow/Settling.h"

#include <QDeadlineTimer>
#include <QScopeGuard>
#include <QTimer>

namespace countersign {
namespace {

constexpr int kConcurrentDeliveries = 8;
constexpr Duration kLongestSleep = 1h; // Timers do not count the time that a machine is suspended.

constexpr const char* kAwaitsCheck
    = "The file is first being searched for a secret that was set since its checks.";
constexpr const char* kVoided = "Its approval expired, was revoked or no longer holds. Nothing was sent.";

Time firstExpiryOf(const std::vector<VerifiedApproval>& approvals)
{
    return std::ranges::min(approvals, {}, [](const VerifiedApproval& a) { return a.statement().expires; })
        .statement()
        .expires;
}

bool areEnough(const std::vector<VerifiedApproval>& approvals)
{
    return !approvals.empty() && std::ssize(approvals) >= approvals.front().effect().approvals;
}

DeliveryState stateAfterSending(DeliveryOutcome outcome)
{
    using enum DeliveryState;
    return std::array{Failed, Failed, Failed, Cancelled, Uncertain, Accepted, Verified}.at(
        static_cast<size_t>(outcome));
}

/// What becomes of an artifact as one of its deliveries reaches `state`, and it then has an approval or none.
std::optional<ArtifactMove> moveFollowing(DeliveryState state, bool hasApproval,
                                          const ArtifactRecord& artifact, const TaskContext& context)
{
    const bool wasApproved = artifact.state == ArtifactState::Approved;
    if (!wasApproved && !(hasApproval && Stage::of(artifact).awaitsApproval()))
        return std::nullopt;
    if (const bool mayYetGo = !hasApproval || state == DeliveryState::Waiting;
        mayYetGo && !context.isCheckCurrent(artifact))
        return ArtifactMove::Recheck;
    if (!hasApproval)
        return context.unpaused ? ArtifactMove::Unapprove : ArtifactMove::Pause;
    return wasApproved ? std::nullopt : std::optional(ArtifactMove::Approve);
}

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

/// Over all the files that had rows to prove.
std::optional<ProofCounts> proofOf(const std::vector<ArtifactRecord>& files)
{
    std::optional<ProofCounts> total;
    for (const ArtifactRecord& file : files) {
        if (const std::optional<ProofCounts>& proof = file.inspection.proof) {
            const ProofCounts sum = orEmpty(total);
            total
                = {sum.rows + proof->rows, sum.proven + proof->proven, sum.contradicted + proof->contradicted,
                   sum.unproven + proof->unproven, sum.missing + proof->missing};
        }
    }
    return total;
}

QString laneOf(const DeliveryRecord& delivery)
{
    return delivery.tenant + ' ' + folderOf(delivery.destination);
}

} // namespace

Dispatcher::Dispatcher(CachedStore& store, Checker& checker, Outbound& outbound, Tokens& tokens)
    : m_store(store)
    , m_checker(checker)
    , m_outbound(outbound)
    , m_tokens(tokens)
    , m_workers(kConcurrentDeliveries)
{
    store.listen(&m_timers, [this](const Event& event) {
        if (event.name != "artifact.checked")
            return;
        for (const DeliveryRecord& delivery : m_store.deliveriesOf(event.details["artifact"].toString())) {
            if (delivery.state == DeliveryState::Waiting)
                reviewAt(m_store.now(), delivery.id);
        }
    });
}

Result<DeliveryRecord> Dispatcher::accept(const Decision& decision, const PathFacts& place)
{
    TRY(decision.checkUnspent(m_store));
    const VerifiedApproval approval = TRY(VerifiedApproval::check(m_store, decision));
    const ArtifactBinding& signedFor = approval.statement().binding;
    const std::vector<ArtifactRecord>& files = approval.files();
    const ArtifactRecord& artifact = files.front();
    if (placeIn(signedFor.destination) != place.resolved)
        return fail(ErrorCode::ApprovalDestination,
                    "The address that was signed is not where the policy sends this file.");
    const QString expected = TRY(nextDestination(decision.signer(), files, approval.effect(), place));
    const auto waiting = waitingDelivery(m_store, files, signedFor.effect);
    if (signedFor.destination != expected
        && (waiting || isTaken(m_store, files, signedFor.destination, place)))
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
                       .created = m_store.now(),
                       .policyVersion = m_store.context(artifact.task).currentVersion.version,
                       .files = approval.statement().setFiles()});
    DecisionRecord spent = decision.record(m_store.now());
    spent.delivery = delivery.id;
    m_store.commit(decision.event("artifact.approved", delivery.describedIn({{"effect", delivery.effect}})),
                   [&](Store::Writer& writer) {
                       if (!waiting)
                           writer.add(delivery);
                       writer.add(spent);
                   });
    review(delivery.id);
    return referenced(m_store.delivery(delivery.id));
}

Result<QString> Dispatcher::nextDestination(const Principal& approver,
                                            const std::vector<ArtifactRecord>& files,
                                            const EffectRule& effect, const PathFacts& place) const
{
    const QStringList destinations
        = TRY(destinationsFor(m_store.context(files.front().task).current, files, effect, place.resolved));
    for (const ArtifactRecord& file : files) {
        TRY(checkNotUncertain(m_store, file, destinations.front())
                .and_then([&] { return checkNotSentTo(m_store, file, effect.name); })
                .map_error([&](const Error& error) {
                    return files.size() > 1 ? aboutFile(file.name, error) : error;
                }));
    }
    if (const auto waiting = waitingDelivery(m_store, files, effect.name)) {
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
        if (std::ranges::any_of(approvalsOf(*waiting), isTheirs))
            return fail(ErrorCode::ApprovalSpent,
                        QString("%1 has already approved this.").arg(approver.name));
        return waiting->destination;
    }
    for (const QString& destination : destinations) {
        if (!isTaken(m_store, files, destination, place))
            return destination;
    }
    return fail(ErrorCode::ApprovalDestination,
                QString("Both %1 are taken. It may have been sent before. If not, move one of those away.")
                    .arg(destinations.join(" and ")));
}

std::vector<VerifiedApproval> Dispatcher::approvalsOf(const DeliveryRecord& delivery) const
{
    std::map<QString, VerifiedApproval> bySigner;
    for (const DecisionRecord& record : m_store.decisionsOn(delivery.artifact)) {
        if (record.delivery != delivery.id)
            continue;
        const auto approval
            = Decision::verify(m_store, record.envelope.toUtf8(), {Action::Approve})
                  .and_then([this](const Decision& d) { return VerifiedApproval::check(m_store, d); });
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

void Dispatcher::reviewUnsent()
{
    for (const DeliveryRecord& delivery : m_store.deliveriesIn(DeliveryState::Sending))
        withdrawIfVoid(delivery);
    for (const DeliveryRecord& delivery : m_store.deliveriesIn(DeliveryState::Waiting))
        review(delivery.id);
}

void Dispatcher::confine(const QString& tenant, const QStringList& folders)
{
    for (const DeliveryState state : {DeliveryState::Sending, DeliveryState::Waiting}) {
        for (const DeliveryRecord& delivery : m_store.deliveriesIn(state)) {
            const QString place = placeIn(delivery.destination);
            if (delivery.tenant == tenant && !place.isEmpty()
                && std::ranges::none_of(folders, std::bind_front(liesWithin, place))
                && (state == DeliveryState::Waiting || withdraw(delivery.id)))
                setState(delivery, DeliveryState::Cancelled,
                         "Its folder is no longer granted. Nothing was sent.");
        }
    }
}

bool Dispatcher::withdraw(const QString& deliveryId)
{
    const auto send = m_sending.value(deliveryId);
    if (!send || send->claim.test_and_set())
        return false;
    send->stop.request_stop();
    m_sending.remove(deliveryId);
    return true;
}

void Dispatcher::withdrawIfVoid(const DeliveryRecord& delivery)
{
    if (!areEnough(approvalsOf(delivery)) && withdraw(delivery.id))
        setState(delivery, DeliveryState::Cancelled, kVoided);
}

void Dispatcher::halt(const PauseRecord& pause)
{
    for (const auto& send : std::as_const(m_sending)) {
        if (pause.covers(send->tenant, send->policy))
            send->stop.request_stop();
    }
}

Result<> Dispatcher::retry(DeliveryRecord delivery, const QString& person)
{
    if (delivery.state == DeliveryState::Uncertain)
        return fail(ErrorCode::DeliveryUncertain, "It may have arrived already. Reconcile it first.");
    if (delivery.state != DeliveryState::Failed || !delivery.isUnsent)
        return fail(ErrorCode::Conflict,
                    delivery.state == DeliveryState::Failed
                        ? "This reached its receiver, and that spent its approval. Approve the file again."
                        : "Only a delivery that has failed can be tried again.");
    TRY(m_store.context(referenced(m_store.artifact(delivery.artifact)).task).unpaused);
    if (!areEnough(approvalsOf(delivery)))
        return fail(ErrorCode::ApprovalExpired,
                    "Its approval has expired or no longer holds. Approve the file again.");
    for (const QString& artifact : delivery.artifacts()) {
        for (const DeliveryRecord& other : m_store.deliveriesOf(artifact)) {
            if (other.effect == delivery.effect && (other.hasLeft() || other.state == DeliveryState::Waiting))
                return fail(ErrorCode::ApprovalSpent, QString("%1 has taken its place.").arg(other.id));
        }
    }
    delivery.isUnsent = false;
    setState(delivery, DeliveryState::Waiting, {}, {"delivery.retried", delivery.tenant, person});
    review(delivery.id);
    return {};
}

void Dispatcher::review(const QString& deliveryId)
{
    DeliveryRecord delivery = referenced(m_store.delivery(deliveryId));
    if (delivery.state != DeliveryState::Waiting)
        return;
    m_store.voidApprovalsIfDecisionWasLost();
    const std::vector<VerifiedApproval> approvals = approvalsOf(delivery);
    const std::vector<ArtifactRecord> files = m_store.filesOf(delivery);
    if (approvals.empty()) {
        setState(delivery, DeliveryState::Cancelled,
                 std::ranges::count(files, ArtifactState::Quarantined, &ArtifactRecord::state) > 0
                     ? "The file has been quarantined: see its findings. Nothing was sent."
                     : kVoided);
        return;
    }

    const EffectRule& effect = approvals.front().effect();
    const Time firstExpiry = firstExpiryOf(approvals);
    const qint64 lacking = effect.approvals - std::ssize(approvals);
    QString detail = "It has its approvals, and is held in case of second thoughts.";
    if (lacking > 0) {
        delivery.due = Time();
        detail = QString("It needs %1.").arg(counted(lacking, "more approval"));
    } else if (delivery.due == Time()) {
        delivery.due = m_store.now() + effect.hold;
    }

    for (const VerifiedApproval& approval : approvals) {
        if (approval.statement().expires <= delivery.due && std::ssize(approvals) == effect.approvals)
            detail = QString("The approval by %1 will expire during the hold, so they must sign again.")
                         .arg(approval.statement().signer);
    }
    const TaskContext context = m_store.context(files.front().task);
    const bool needsCheck = std::ranges::any_of(files, [&](const ArtifactRecord& file) {
        return file.state != ArtifactState::Checking && !context.isCheckCurrent(file);
    });
    if (lacking <= 0
        && (needsCheck || std::ranges::count(files, ArtifactState::Checking, &ArtifactRecord::state) > 0)) {
        if (delivery.detail != kAwaitsCheck || needsCheck)
            setState(delivery, DeliveryState::Waiting, kAwaitsCheck);
        reviewAt(firstExpiry, deliveryId);
        return;
    }
    if (lacking <= 0 && delivery.due <= m_store.now()) {
        send(delivery, approvals);
        return;
    }
    if (detail != delivery.detail)
        setState(delivery, DeliveryState::Waiting, detail);
    reviewAt(lacking > 0 ? firstExpiry : std::min(delivery.due, firstExpiry), deliveryId);
}

void Dispatcher::reviewAt(Time time, const QString& deliveryId)
{
    delete m_timers.findChild<QTimer*>(deliveryId);
    auto* timer = new QTimer(&m_timers);
    timer->setObjectName(deliveryId);
    timer->setSingleShot(true);
    timer->setTimerType(Qt::PreciseTimer);
    QObject::connect(timer, &QTimer::timeout, timer, [=, this] {
        timer->setObjectName({});
        timer->deleteLater();
        guardInBackground([&] { review(deliveryId); });
    });
    timer->start(std::clamp<Duration>(time - m_store.now(), 1ms, kLongestSleep));
}

void Dispatcher::send(DeliveryRecord delivery, const std::vector<VerifiedApproval>& approvals)
{
    const std::vector<ArtifactRecord>& files = approvals.front().files();
    for (const ArtifactRecord& file : files) {
        if (const auto certain = checkNotUncertain(m_store, file, delivery.destination); !certain) {
            setState(delivery, DeliveryState::Cancelled, certain.error().message);
            return;
        }
    }
    QJsonObject spent;
    QJsonObject touches;
    for (const VerifiedApproval& approval : approvals) {
        spent[approval.statement().id] = approval.keyFingerprint();
        if (!approval.touchedKey().isEmpty())
            touches[approval.statement().id] = approval.touchedKey();
    }
    const DeliverySender sender(m_store, m_outbound, m_tokens, delivery);
    const auto send = std::make_shared<Send>();
    send->tenant = delivery.tenant;
    const TaskRecord task = referenced(m_store.task(files.front().task));
    send->policy = task.policy;
    QJsonObject details{{"approvals", spent},
                        {"destination_sha256", Digest::of(delivery.destination.toUtf8()).hex()}};
    if (const auto proof = proofOf(files))
        details["proof"] = encode(*proof);
    if (task.image != Digest())
        details["image"] = task.image.hex();
    if (!touches.isEmpty())
        details["touches"] = touches;
    // Durable before the first byte leaves.
    setState(delivery, DeliveryState::Sending, {}, {"delivery.sending", delivery.tenant, {}, details});
    m_sending[delivery.id] = send;

    const Time deadline = firstExpiryOf(approvals);
    const Gate gate = [send, deadline, &reserve = m_store.reserve(),
                       expiry = QDeadlineTimer(deadline - m_store.now())]() -> Result<> {
        // The timer stands still while the machine sleeps, and the clock can be turned back.
        if (expiry.hasExpired() || systemTime() >= deadline)
            return fail(ErrorCode::ApprovalExpired, "The approval expired on the way.");
        return send->stop.stop_requested() || reserve.hasLostDecision() || send->claim.test_and_set()
                   ? fail(ErrorCode::Cancelled, "It was stopped.")
                   : Result<>();
    };
    const auto stalled = [this, id = delivery.id] {
        QMetaObject::invokeMethod(
            &m_timers, [=, this] { guardInBackground([&] { noteStall(id); }); }, Qt::QueuedConnection);
    };
    const QString lane = laneOf(delivery);
    m_workers.run(
        lane,
        [=](const std::stop_token& shutdown) {
            // Once the executor is stopping, nobody could pause or revoke it.
            return shutdown.stop_requested()
                       ? unsent({ErrorCode::Cancelled, "The executor stopped before its turn came."})
                       : sender.send({gate, send->stop.get_token(), shutdown, stalled});
        },
        [this, delivery = std::move(delivery)](const DeliveryResult& result) {
            if (m_sending.remove(delivery.id) > 0) // Unless it was withdrawn.
                land(delivery, result);
        });
}

void Dispatcher::noteStall(const QString& deliveryId)
{
    const auto send = m_sending.value(deliveryId);
    if (!send)
        return;
    send->hasStalled = true;
    const DeliveryRecord delivery = referenced(m_store.delivery(deliveryId));
    setState(delivery, DeliveryState::Sending,
             placeIn(delivery.destination)
                 + " has stopped answering. The delivery waits for it, until its timeout.",
             {"delivery.stalled", delivery.tenant});
}

void Dispatcher::land(DeliveryRecord delivery, const DeliveryResult& result)
{
    delivery.isUnsent = result.outcome == DeliveryOutcome::Unsent;
    delivery.wasNameTaken = result.outcome == DeliveryOutcome::NameTaken;
    if (result.reply)
        std::tie(delivery.reply, delivery.replyFields) = std::tie(result.reply, result.replyFields);
    const DeliveryState state = stateAfterSending(result.outcome);
    Event event{"delivery." + nameOf(state), delivery.tenant};
    if (result.outcome == DeliveryOutcome::Outdated)
        event.details["outdated"] = true;
    setState(delivery, state, result.detail, event);
}

void Dispatcher::recover()
{
    for (const DeliveryRecord& delivery : m_store.deliveriesIn(DeliveryState::Sending)) {
        setState(delivery, DeliveryState::Uncertain,
                 "The executor stopped while sending it, and it has not been found.");
        reconcile(referenced(m_store.delivery(delivery.id)), [](const QString&) {});
    }
    reviewUnsent();
}

void Dispatcher::reconcile(const DeliveryRecord& delivery, const std::function<void(const QString&)>& done)
{
    const auto isInDoubt = [](const DeliveryRecord& each) {
        return each.state == DeliveryState::Uncertain || each.state == DeliveryState::Accepted;
    };
    if (!isInDoubt(delivery)) {
        done({});
        return;
    }
    m_workers.run(
        laneOf(delivery),
        [sender = DeliverySender(m_store, m_outbound, m_tokens, delivery)](const std::stop_token& shutdown) {
            return sender.look(shutdown);
        },
        [=, this](const DeliveryResult& found) {
            const auto answer = qScopeGuard([&] { done(found.detail); });
            const DeliveryRecord latest = referenced(m_store.delivery(delivery.id));
            if (found.outcome == DeliveryOutcome::Verified && isInDoubt(latest))
                land(latest, found);
        });
}

void Dispatcher::setState(DeliveryRecord delivery, DeliveryState state, const QString& detail, Event event,
                          const Store::Change& also)
{
    delivery.state = state;
    delivery.detail = detail;
    const std::vector<ArtifactRecord> files = m_store.filesOf(delivery);
    const TaskContext context = m_store.context(files.front().task);
    std::vector<std::optional<ArtifactMove>> moves;
    for (const ArtifactRecord& file : files) {
        bool approved = delivery.carriesApproval();
        for (const DeliveryRecord& other : m_store.deliveriesOf(file.id))
            approved = approved || (other.id != delivery.id && other.carriesApproval());
        moves.push_back(moveFollowing(state, approved, file, context));
    }

    if (event.name.isEmpty())
        event = {"delivery." + nameOf(state), delivery.tenant};
    event.details = delivery.describedIn(event.details);
    m_store.commit(event, [&](Store::Writer& writer) {
        writer.move(delivery, state);
        for (size_t index = 0; index < files.size(); ++index) {
            if (const std::optional<ArtifactMove> move = moves[index])
                writer.move(files[index], *move);
        }
        if (also)
            also(writer);
    });
    for (const ArtifactRecord& file : files) {
        if (!file.original.isEmpty()
            && (state == DeliveryState::Accepted || state == DeliveryState::Verified))
            settleOriginalsOf(m_store, file.id);
    }
    if (std::ranges::count(moves, std::optional(ArtifactMove::Recheck)) > 0)
        m_checker.checkPending();
}

} // namespace countersign
