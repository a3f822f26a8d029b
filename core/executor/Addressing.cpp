#include "executor/Addressing.h"

#include "base/Url.h"
#include "delivery/Destination.h"

#include <QDir>

namespace countersign {

namespace {

QString withPath(QUrl url, const QString& path)
{
    url.setPath(path, QUrl::DecodedMode);
    return url.toString(QUrl::FullyEncoded);
}

bool holdsNamedFiles(const QUrl& destination)
{
    const auto kind = kindOfDestination(destination);
    return kind == DestinationKind::Folder || kind == DestinationKind::S3;
}

QUrl placeOf(const QUrl& destination)
{
    return holdsNamedFiles(destination) ? destination.adjusted(QUrl::RemoveFilename) : destination;
}

} // namespace

Result<QStringList> destinationsFor(const Ledger& ledger, const Policy& policy,
                                    const ArtifactRecord& artifact, const EffectRule& effect)
{
    const auto granted
        = effect.path.isEmpty()
              ? QUrl(effect.to).path()
              : grantedPath(ledger.home(), referenced(ledger.store().tenant(artifact.tenant)), effect.path);
    if (!granted)
        return fail(ErrorCode::ApprovalDestination, granted.error().message);

    if (effect.isDatabase()) {
        const QString table = referenced(policy.artifact(effect.artifacts.front())->changes).table;
        return QStringList{withPath(effect.to, *granted) + "#table=" + QUrl::toPercentEncoding(table)};
    }
    if (effect.kind == DestinationKind::Web) {
        const Url url = TRY(Url::parse(effect.to));
        const bool isFolder = effect.method == "PUT" && url.text().endsWith('/') && !url.query();
        return QStringList{url.text() + (isFolder ? QUrl::toPercentEncoding(artifact.name) : QByteArray())};
    }
    const qsizetype dot = artifact.name.contains('.') ? artifact.name.lastIndexOf('.') : artifact.name.size();
    const QString folder = granted->endsWith('/') ? *granted : *granted + '/';
    return QStringList{
        withPath(effect.to, folder + artifact.name),
        withPath(effect.to, folder + QString(artifact.name).insert(dot, '-' + artifact.id.right(8)))};
}

bool isTaken(const Store& store, const QString& destination)
{
    const QUrl url(destination);
    if (!holdsNamedFiles(url))
        return false;
    for (const DeliveryRecord& other : store.deliveriesTo(destination)) {
        if (other.state == DeliveryState::Waiting || other.state == DeliveryState::Sending
            || (!url.isLocalFile() && (other.hasLeft() || other.detail == kNameIsTaken)))
            return true;
    }
    const QFileInfo file(url.toLocalFile());
    return file.exists() || file.isSymLink();
}

Result<> checkNotUncertain(const Store& store, const ArtifactRecord& artifact, const QString& destination)
{
    const auto isOfSameBytesAndPlace = [&](const DeliveryRecord& other) {
        return other.tenant == artifact.tenant && other.digest == artifact.digest
               && placeOf(other.destination) == placeOf(destination);
    };
    for (const DeliveryRecord& other : store.deliveriesIn(DeliveryState::Uncertain)) {
        if (isOfSameBytesAndPlace(other))
            return fail(
                ErrorCode::DeliveryUncertain,
                QString("These bytes may already have arrived there. Reconcile %1 first.").arg(other.id));
    }
    for (const DeliveryRecord& other : store.deliveriesIn(DeliveryState::Sending)) {
        if (other.artifact != artifact.id && isOfSameBytesAndPlace(other))
            return fail(
                ErrorCode::DeliveryUncertain,
                QString("These bytes are on their way there now. Wait for the outcome of %1.").arg(other.id));
    }
    return {};
}

} // namespace countersign
