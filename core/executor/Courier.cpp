#include "executor/Courier.h"

#include "executor/ChangeSets.h"

namespace countersign {

namespace {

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

    Parcel parcel = TRY(emptyParcel(ledger, approved, effect, delivery.destination));
    parcel.artifact = artifact.id;
    parcel.name = artifact.name;
    parcel.mediaType = artifact.inspection.mediaType;
    parcel.digest = delivery.digest;
    parcel.size = artifact.size;
    return parcel;
}

} // namespace

Result<Parcel> emptyParcel(const Ledger& ledger, const Policy& policy, const EffectRule& effect,
                           const QString& address)
{
    Parcel parcel{.address = address, .effect = effect, .authorities = ledger.home().file("authorities.pem")};
    if (effect.isDatabase())
        parcel.changeRule = referenced(policy.artifact(effect.artifacts.front())->changes);
    if (!effect.secret.isEmpty())
        parcel.secret = TRY(ledger.store().openSecret(policy.tenant, effect.secret));
    return parcel;
}

Courier::Courier(const Ledger& ledger, const DeliveryRecord& delivery)
    : m_parcel(parcelOf(ledger, delivery))
    , m_blobs(ledger.store().blobs())
{
}

Result<std::unique_ptr<Destination>> Courier::open() const
{
    Parcel parcel = TRY(m_parcel);
    if (parcel.effect.isDatabase()) {
        const File content = TRY(m_blobs.open(parcel.digest));
        TRY(checkIntact(content.digest(), parcel.digest));
        parcel.changes = TRY(readChangeSet(content, parcel.changeRule));
    }
    return Destination::of(std::move(parcel));
}

Landing Courier::send(const Gate& gate, const std::stop_token& stop) const
{
    const auto landing = open().and_then([&](const std::unique_ptr<Destination>& destination) {
        return m_blobs.open(m_parcel->digest).map([&](const File& content) {
            return destination->send(content, gate, stop);
        });
    });
    return landing ? *landing : unsent(landing.error());
}

Landing Courier::look() const
{
    const auto destination = open();
    return destination
               ? (*destination)->look()
               : Landing{Fate::Uncertain, "It could not be looked for. " + destination.error().message};
}

} // namespace countersign
