#include "executor/approval/Dispatcher.h"

#include "base/Units.h"
#include "executor/approval/Addressing.h"
#include "executor/workflow/Settling.h"

#include <QScopeGuard>
#include <QTimer>

namespace countersign {
namespace {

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

/// What a receipt is later checked against.
Event eventOfSending(const Store& store, const DeliveryRecord& delivery,
                     const std::vector<VerifiedApproval>& approvals)
{
    QJsonObject spent;
    QJsonObject touches;
    for (const VerifiedApproval& approval : approvals) {
        spent[approval.statement().id] = approval.keyFingerprint();
        if (!approval.touchedKey().isEmpty())
            touches[approval.statement().id] = approval.touchedKey();
    }
    const std::vector<ArtifactRecord>& files = approvals.front().files();
    QJsonObject details{{"approvals", spent},
                        {"destination_sha256", Digest::of(delivery.destination.toUtf8()).hex()}};
    if (const auto proof = proofOf(files))
        details["proof"] = encode(*proof);
    if (const Digest image = referenced(store.task(files.front().task)).image; image != Digest())
        details["image"] = image.hex();
    if (!touches.isEmpty())
        details["touches"] = touches;
    return {"delivery.sending", delivery.tenant, {}, details};
}

} // namespace

Dispatcher::Dispatcher(CachedStore& store, Checker& checker, Outbound& outbound, Tokens& tokens)
    : m_store(store)
    , m_checker(checker)
    , m_inFlight(store, outbound, tokens)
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
    const QString id = TRY(spendApproval(m_store, decision, place));
    review(id);
    return referenced(m_store.delivery(id));
}

void Dispatcher::reviewUnsent()
{
    for (const DeliveryRecord& delivery : m_store.deliveriesIn(DeliveryState::Sending)) {
        if (!areEnough(approvalsOf(delivery)) && m_inFlight.withdraw(delivery.id))
            setState(delivery, DeliveryState::Cancelled, kVoided);
    }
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
                && (state == DeliveryState::Waiting || m_inFlight.withdraw(delivery.id)))
                setState(delivery, DeliveryState::Cancelled,
                         "Its folder is no longer granted. Nothing was sent.");
        }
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

void Dispatcher::send(const DeliveryRecord& delivery, const std::vector<VerifiedApproval>& approvals)
{
    for (const ArtifactRecord& file : approvals.front().files()) {
        if (const auto certain = checkNotUncertain(m_store, file, delivery.destination); !certain) {
            setState(delivery, DeliveryState::Cancelled, certain.error().message);
            return;
        }
    }
    m_inFlight.send(
        delivery, firstExpiryOf(approvals),
        [&] { setState(delivery, DeliveryState::Sending, {}, eventOfSending(m_store, delivery, approvals)); },
        [this, id = delivery.id] { noteStall(id); },
        [this, delivery](const DeliveryResult& result) { land(delivery, result); });
}

void Dispatcher::noteStall(const QString& deliveryId)
{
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
    m_inFlight.look(delivery, [=, this](const DeliveryResult& found) {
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
