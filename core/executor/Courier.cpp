#include "executor/Courier.h"

#include "executor/Addressing.h"
#include "executor/ChangeSets.h"

namespace countersign {

namespace {

constexpr Duration kStallTime = 2s;

Result<Parcel> parcelOf(const Ledger& ledger, const DeliveryRecord& delivery)
{
    const ArtifactRecord artifact = referenced(ledger.store().artifact(delivery.artifact));
    const Dossier dossier = ledger.dossier(artifact.task);
    const Policy approved = ledger.parsed(
        referenced(ledger.store().policy(delivery.tenant, dossier.task.policy, delivery.policyVersion)));
    EffectRule effect = *approved.effect(delivery.effect);
    // A later version may have mended the secret, or said where to look.
    if (const EffectRule* now = dossier.current.effect(delivery.effect); now && now->to == effect.to)
        std::tie(effect.secret, effect.verify) = std::tie(now->secret, now->verify);

    Parcel parcel = TRY(emptyParcel(ledger, approved, effect));
    parcel.address = delivery.destination;
    parcel.artifact = artifact.id;
    parcel.name = artifact.name;
    parcel.mediaType = artifact.inspection.mediaType;
    parcel.digest = delivery.digest;
    parcel.size = artifact.size;
    return parcel;
}

/// A server's silence is timed by the process that talks to it. Nothing there can time a path's.
Patience patienceFor(const EffectRule& effect, const CourierLine& line)
{
    if (effect.path.isEmpty())
        return [](Duration) { return Result<>(); };
    // Longer than SQLite waits for a lock, so that it can say so itself.
    const Patience untilTimeout = patienceWith(effect.path, effect.timeout + kStallTime, {});
    return [=, hasStalled = false](Duration silence) mutable -> Result<> {
        if (silence < kStallTime)
            return {};
        if (!std::exchange(hasStalled, true))
            line.stalled();
        return untilTimeout(line.shutdown.stop_requested() || line.stop.stop_requested() ? Duration::max()
                                                                                         : silence);
    };
}

} // namespace

Result<Parcel> emptyParcel(const Ledger& ledger, const Policy& policy, const EffectRule& effect)
{
    Parcel parcel{.effect = effect, .authorities = ledger.home().file("authorities.pem")};
    if (effect.isDatabase())
        parcel.changeRule = referenced(policy.artifact(effect.artifacts.front())->changes);
    if (effect.kind == DestinationKind::Web || effect.kind == DestinationKind::S3)
        parcel.proxy = TRY(Proxy::of(ledger.home()));
    if (!effect.secret.isEmpty())
        parcel.secret = TRY(ledger.store().openSecret(policy.tenant, effect.secret));
    return parcel;
}

Result<QString> tryDestination(Outbound& outbound, const Parcel& parcel, const std::stop_token& shutdown)
{
    return TRY(outbound.start(patienceFor(parcel.effect, {.shutdown = shutdown})))
        ->ask(TestDestination{parcel});
}

Courier::Courier(const Ledger& ledger, Outbound& outbound, const DeliveryRecord& delivery)
    : m_outbound(outbound)
    , m_parcel(parcelOf(ledger, delivery))
    , m_blobs(ledger.store().blobs())
    , m_home(ledger.home())
    , m_tenant(referenced(ledger.store().tenant(delivery.tenant)))
{
}

Result<Parcel> Courier::loadedParcel() const
{
    Parcel parcel = TRY(m_parcel);
    if (parcel.effect.isDatabase()) {
        const File content = TRY(m_blobs.open(parcel.digest));
        TRY(checkIntact(content.digest(), parcel.digest));
        parcel.changes = TRY(readChangeSet(content, parcel.changeRule));
    }
    return parcel;
}

Result<> Courier::checkPlace(OutboundProcess& process, const std::stop_token& shutdown) const
{
    const QString& path = m_parcel->effect.path;
    if (path.isEmpty())
        return {};
    const PathFacts facts = TRY(process.ask(LookAtPath{path}));
    if (facts.resolved != placeIn(m_parcel->address))
        return fail(ErrorCode::ApprovalDestination,
                    path + " now leads somewhere other than the place that was approved.");
    return PathJudge(m_outbound, m_home, shutdown).checkGranted(m_tenant, path, facts);
}

Landing Courier::send(const CourierLine& line) const
{
    bool hasPassedGate = false;
    const auto attempt = [&]() -> Result<Landing> {
        const Parcel parcel = TRY(loadedParcel());
        const File content = TRY(m_blobs.open(parcel.digest));
        const auto process = TRY(m_outbound.start(patienceFor(parcel.effect, line), content));
        const std::stop_callback forward(line.stop, [&] { process->askToStop(); });
        process->gate = [&] { return line.gate().map([&] { hasPassedGate = true; }); };
        TRY(checkPlace(*process, line.shutdown));
        return process->ask(SendParcel{parcel});
    };
    const auto landing = attempt();
    if (landing)
        return *landing;
    if (hasPassedGate)
        return {Fate::Uncertain, "It may have arrived. " + landing.error().message};
    return unsent(line.stop.stop_requested() ? Error{ErrorCode::Cancelled, "It was stopped."}
                                             : landing.error());
}

Landing Courier::look(const std::stop_token& shutdown) const
{
    const auto found = loadedParcel().and_then([&](const Parcel& parcel) -> Result<Landing> {
        return TRY(m_outbound.start(patienceFor(parcel.effect, {.shutdown = shutdown})))
            ->ask(LookForParcel{parcel});
    });
    return found ? *found : Landing{Fate::Uncertain, "It could not be looked for. " + found.error().message};
}

} // namespace countersign
