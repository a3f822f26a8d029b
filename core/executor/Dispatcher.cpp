#include "executor/Dispatcher.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "delivery/Folder.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QScopeGuard>
#include <QTimer>
#include <QUrl>

namespace countersign {
namespace {

constexpr int kConcurrentDeliveries = 8;
constexpr Duration kLongestSleep = 1h; // Timers do not count the time that a machine is suspended.

constexpr const char* kVoided = "Its approval expired, was revoked or no longer holds. Nothing was sent.";

FolderParcel parcelOf(const QString& destination, const Digest& digest)
{
    const QFileInfo file(QUrl(destination).toLocalFile());
    return {file.path(), file.fileName(), digest};
}

std::optional<DeliveryRecord> waitingDelivery(const Store& store, const QString& artifact,
                                              const QString& effect)
{
    for (const DeliveryRecord& delivery : store.deliveriesOf(artifact)) {
        if (delivery.effect == effect && delivery.state == DeliveryState::Waiting)
            return delivery;
    }
    return std::nullopt;
}

bool carriesApproval(const DeliveryRecord& delivery)
{
    return delivery.hasLeft() || (delivery.state == DeliveryState::Waiting && delivery.due != Time());
}

} // namespace

Dispatcher::Dispatcher(Ledger& ledger, Checker& checker)
    : m_ledger(ledger)
    , m_checker(checker)
    , m_workers(kConcurrentDeliveries)
{
}

Result<DeliveryRecord> Dispatcher::accept(const Decision& decision)
{
    TRY(decision.checkUnspent(m_ledger));
    const VerifiedApproval approval = TRY(VerifiedApproval::check(m_ledger, decision));
    const ArtifactBinding& signedFor = approval.statement().binding;
    const ArtifactRecord artifact = referenced(m_ledger.store().artifact(signedFor.artifact));
    const QString expected = TRY(nextDestination(decision.signer(), artifact, approval.effect()));
    const auto waiting = waitingDelivery(m_ledger.store(), artifact.id, signedFor.effect);
    if (signedFor.destination != expected && (waiting || isTaken(signedFor.destination)))
        return fail(ErrorCode::ApprovalDestination,
                    QString("The address that was signed is no longer free. Approve it again, for %1.")
                        .arg(expected));

    const DeliveryRecord delivery = waiting.value_or(DeliveryRecord{.id = newId("del"),
                                                                    .tenant = artifact.tenant,
                                                                    .artifact = artifact.id,
                                                                    .digest = artifact.digest,
                                                                    .effect = signedFor.effect,
                                                                    .destination = signedFor.destination,
                                                                    .created = m_ledger.now()});
    DecisionRecord spent = decision.record(m_ledger.now());
    spent.delivery = delivery.id;
    m_ledger.commit(
        decision.event("artifact.approved", {{"delivery", delivery.id}, {"effect", delivery.effect}}),
        [&](Store::Writer& writer) {
            writer.put(delivery);
            writer.add(spent);
        });
    review(delivery.id);
    return referenced(m_ledger.store().delivery(delivery.id));
}

Result<QString> Dispatcher::nextDestination(const Principal& approver, const ArtifactRecord& artifact,
                                            const EffectRule& effect) const
{
    const QStringList destinations = TRY(destinationsFor(m_ledger, artifact, effect));
    TRY(checkNotUncertain(artifact, destinations.front()));
    for (const DeliveryRecord& earlier : m_ledger.store().deliveriesOf(artifact.id)) {
        if (earlier.effect == effect.name && earlier.hasLeft())
            return fail(ErrorCode::ApprovalSpent,
                        QString("This file has already been sent to \"%1\".").arg(effect.name));
    }
    if (const auto waiting = waitingDelivery(m_ledger.store(), artifact.id, effect.name)) {
        const auto isTheirs
            = [&](const VerifiedApproval& a) { return a.statement().signer == approver.name; };
        if (std::ranges::any_of(approvalsOf(*waiting), isTheirs))
            return fail(ErrorCode::ApprovalSpent,
                        QString("%1 has already approved this.").arg(approver.name));
        return waiting->destination;
    }
    for (const QString& destination : destinations) {
        if (!isTaken(destination))
            return destination;
    }
    return fail(ErrorCode::ApprovalDestination,
                "The folder already has files under both names that this one may take.");
}

Result<> Dispatcher::checkNotUncertain(const ArtifactRecord& artifact, const QString& destination) const
{
    for (const DeliveryRecord& other : m_ledger.store().deliveriesIn(DeliveryState::Uncertain)) {
        if (other.tenant == artifact.tenant && other.digest == artifact.digest
            && parcelOf(other.destination, {}).folder == parcelOf(destination, {}).folder)
            return fail(
                ErrorCode::DeliveryUncertain,
                QString("These bytes may already have arrived there. Reconcile %1 first.").arg(other.id));
    }
    return {};
}

bool Dispatcher::isTaken(const QString& destination) const
{
    for (const DeliveryState state : {DeliveryState::Waiting, DeliveryState::Sending}) {
        const auto underWay = m_ledger.store().deliveriesIn(state);
        if (std::ranges::find(underWay, destination, &DeliveryRecord::destination) != underWay.end())
            return true;
    }
    const QFileInfo file(QUrl(destination).toLocalFile());
    return file.exists() || file.isSymLink();
}

std::vector<VerifiedApproval> Dispatcher::approvalsOf(const DeliveryRecord& delivery) const
{
    std::map<QString, VerifiedApproval> bySigner;
    for (const DecisionRecord& record : m_ledger.store().decisionsOn(delivery.artifact)) {
        if (record.delivery != delivery.id)
            continue;
        const auto approval
            = Decision::verify(m_ledger, record.envelope, {Action::Approve})
                  .and_then([this](const Decision& d) { return VerifiedApproval::check(m_ledger, d); });
        if (approval && approval->statement().subjectDigest == delivery.digest
            && approval->statement().binding.artifact == delivery.artifact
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
    for (const DeliveryRecord& delivery : m_ledger.store().deliveriesIn(DeliveryState::Sending))
        withdrawIfVoid(delivery);
    for (const DeliveryRecord& delivery : m_ledger.store().deliveriesIn(DeliveryState::Waiting))
        review(delivery.id);
}

void Dispatcher::withdrawIfVoid(const DeliveryRecord& delivery)
{
    const std::vector<VerifiedApproval> approvals = approvalsOf(delivery);
    if (!approvals.empty() && std::ssize(approvals) >= approvals.front().effect().approvals)
        return;
    if (const Claim claim = m_sending.value(delivery.id); claim && !claim->test_and_set()) {
        m_sending.remove(delivery.id);
        setState(delivery, DeliveryState::Cancelled, kVoided);
    }
}

void Dispatcher::review(const QString& deliveryId)
{
    DeliveryRecord delivery = referenced(m_ledger.store().delivery(deliveryId));
    if (delivery.state != DeliveryState::Waiting)
        return;
    const std::vector<VerifiedApproval> approvals = approvalsOf(delivery);
    if (approvals.empty()) {
        setState(delivery, DeliveryState::Cancelled, kVoided);
        return;
    }

    const EffectRule& effect = approvals.front().effect();
    const Time firstExpiry
        = std::ranges::min(approvals, {}, [](const VerifiedApproval& a) { return a.statement().expires; })
              .statement()
              .expires;
    const qint64 lacking = effect.approvals - std::ssize(approvals);
    QString detail = "It has its approvals, and is held in case of second thoughts.";
    if (lacking > 0) {
        delivery.due = Time();
        detail = QString("It needs %1.").arg(counted(lacking, "more approval"));
    } else if (delivery.due == Time()) {
        delivery.due = m_ledger.now() + effect.hold;
    }

    if (lacking <= 0 && delivery.due <= m_ledger.now()) {
        send(delivery, firstExpiry);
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
    timer->start(std::clamp<Duration>(time - m_ledger.now(), 1ms, kLongestSleep));
}

void Dispatcher::send(const DeliveryRecord& delivery, Time deadline)
{
    const ArtifactRecord artifact = referenced(m_ledger.store().artifact(delivery.artifact));
    if (const auto certain = checkNotUncertain(artifact, delivery.destination); !certain) {
        setState(delivery, DeliveryState::Cancelled, certain.error().message);
        return;
    }
    setState(delivery, DeliveryState::Sending, {}); // Durable before the first byte leaves.

    const QDeadlineTimer expiry(deadline - m_ledger.now());
    const Claim claim = m_sending[delivery.id] = std::make_shared<std::atomic_flag>();
    m_workers.run(
        [=, blobs = m_ledger.store().blobs()](const std::stop_token&) -> Result<Arrival> {
            const File content = TRY(blobs.open(delivery.digest));
            return deliverToFolder(
                content, parcelOf(delivery.destination, delivery.digest), [&]() -> Result<> {
                    if (expiry.hasExpired())
                        return fail(ErrorCode::ApprovalExpired,
                                    "The approval expired while the file was being copied.");
                    return claim->test_and_set() ? fail(ErrorCode::Cancelled, kVoided) : Result<>();
                });
        },
        [=, this](const Result<Arrival>& arrival) {
            if (m_sending.remove(delivery.id) == 0)
                return; // It was withdrawn.
            if (!arrival)
                setState(delivery, DeliveryState::Failed, arrival.error().message + " Nothing was sent.");
            else if (*arrival == Arrival::Verified)
                setState(delivery, DeliveryState::Verified, "It arrived, and was read back unchanged.");
            else
                setState(delivery, DeliveryState::Uncertain,
                         "It was put in the folder, but could not be read back.");
        });
}

void Dispatcher::recover()
{
    for (const DeliveryRecord& delivery : m_ledger.store().deliveriesIn(DeliveryState::Sending)) {
        setState(delivery, DeliveryState::Uncertain,
                 "The executor stopped while sending it, and it has not been found.");
        reconcile(delivery, [] {});
    }
    reviewUnsent();
}

void Dispatcher::reconcile(const DeliveryRecord& delivery, const std::function<void()>& done)
{
    m_workers.run(
        [=](const std::stop_token&) { return isInFolder(parcelOf(delivery.destination, delivery.digest)); },
        [=, this](bool found) {
            const auto answer = qScopeGuard(done);
            const DeliveryRecord latest = referenced(m_ledger.store().delivery(delivery.id));
            if (found && latest.state == DeliveryState::Uncertain)
                setState(latest, DeliveryState::Verified, "It was found in the folder, unchanged.");
        });
}

void Dispatcher::setState(DeliveryRecord delivery, DeliveryState state, const QString& detail, Event event,
                          const Store::Change& also)
{
    delivery.state = state;
    delivery.detail = detail;
    bool approved = carriesApproval(delivery);
    for (const DeliveryRecord& other : m_ledger.store().deliveriesOf(delivery.artifact))
        approved = approved || (other.id != delivery.id && carriesApproval(other));

    ArtifactRecord artifact = referenced(m_ledger.store().artifact(delivery.artifact));
    if (approved && artifact.state == ArtifactState::Candidate) {
        artifact.state = ArtifactState::Approved;
    } else if (!approved && artifact.state == ArtifactState::Approved) {
        const bool upToDate
            = artifact.checkedVersion == m_ledger.dossier(artifact.task).currentVersion.version;
        artifact.state = upToDate ? ArtifactState::Candidate : ArtifactState::Checking;
    }

    if (event.name.isEmpty())
        event = {"delivery." + nameOf(state),
                 delivery.tenant,
                 {},
                 {{"artifact", artifact.id}, {"sha256", artifact.digest.hex()}}};
    event.details["delivery"] = delivery.id;
    m_ledger.commit(event, [&](Store::Writer& writer) {
        writer.put(delivery);
        writer.put(artifact);
        if (also)
            also(writer);
    });
    if (artifact.state == ArtifactState::Checking)
        m_checker.checkPending();
}

} // namespace countersign
