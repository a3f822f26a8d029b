#include "executor/approval/Addressing.h"

#include "address/Url.h"
#include "executor/approval/Actions.h"
#include "outbound/Delivery.h"

#include <QDir>
#include <QRegularExpression>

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

/// A title as every file system takes it.
QString folderNameFrom(const QString& title)
{
    constexpr qsizetype kMaxTitleChars = 56;
    static const QRegularExpression unusable(R"([^\p{L}\p{M}\p{N} _.,()&+'-]|\A[^\p{L}\p{N}]+)");
    const QString name = QString(title).replace(unusable, " ").simplified().left(kMaxTitleChars).trimmed();
    return isPlainFileName(name) ? name : "Files";
}

QStringList namesFor(const std::vector<ArtifactRecord>& files)
{
    const ArtifactRecord& first = files.front();
    if (files.size() == 1) {
        const qsizetype dot = first.name.contains('.') ? first.name.lastIndexOf('.') : first.name.size();
        return {first.name, QString(first.name).insert(dot, '-' + first.id.right(8))};
    }
    Hasher ids;
    for (const ArtifactRecord& file : files)
        ids.add(file.id.toUtf8());
    const QString name = folderNameFrom(first.title.isEmpty() ? first.policy : first.title) + ' '
                         + formatTime(first.created).section('T', 0, 0);
    return {name, name + ' ' + ids.finish().hex().left(8)};
}

QUrl placeOf(const QUrl& destination)
{
    if (kindOfDestination(destination) == DestinationKind::Mail)
        return destination.adjusted(QUrl::RemoveQuery);
    if (const ToolRoute route = ToolRoute::of(destination.toString(QUrl::FullyEncoded));
        !route.tool.isEmpty())
        return ToolRoute{route.server, route.tool}.destination();
    return holdsNamedFiles(destination)
               ? destination.adjusted(QUrl::StripTrailingSlash).adjusted(QUrl::RemoveFilename)
               : destination;
}

} // namespace

QString folderOf(const QString& destination)
{
    return placeOf(destination)
        .toString(QUrl::FullyEncoded | QUrl::RemoveFilename | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

Result<PathFacts> findPlace(const PathJudge& judge, const TenantRecord& tenant, const EffectRule& effect,
                            const std::vector<ArtifactRecord>& files)
{
    if (effect.path.isEmpty())
        return {};
    return judge.look(effect.path, namesFor(files))
        .and_then([&](const PathFacts& facts) {
            return judge.checkGranted(tenant, effect.path, facts).map([&] { return facts; });
        })
        .map_error([](const Error& error) { return Error{ErrorCode::ApprovalDestination, error.message}; });
}

QString placeIn(const QString& destination)
{
    const QUrl url(destination);
    const auto kind = kindOfDestination(url);
    return kind == DestinationKind::Folder   ? QFileInfo(placeOf(url).path()).path()
           : kind == DestinationKind::Sqlite ? url.path()
                                             : QString();
}

Result<QStringList> destinationsFor(const Policy& policy, const std::vector<ArtifactRecord>& files,
                                    const EffectRule& effect, const QString& place)
{
    const bool isSet = files.size() > 1;
    if (isSet && !holdsNamedFiles(effect.to))
        return fail(ErrorCode::ApprovalDestination,
                    QString("\"%1\" takes one file at a time. Only a folder or a bucket takes a set.")
                        .arg(effect.name));
    if (effect.kind == DestinationKind::Mail)
        return QStringList{routeOfMail(files.front(), effect).destination()};
    if (effect.isConnector()) {
        const ActionTerms call = orEmpty(files.front().action);
        return QStringList{
            call.tool.isEmpty() ? effect.to : ToolRoute{effect.to, call.tool, call.definition}.destination()};
    }
    const QString path = effect.path.isEmpty() ? QUrl(effect.to).path() : place;
    if (effect.isDatabase()) {
        const QString table = referenced(policy.artifact(effect.artifacts.front())->changes).table;
        return QStringList{withPath(effect.to, path) + "#table=" + QUrl::toPercentEncoding(table)};
    }
    if (effect.kind == DestinationKind::Web) {
        const Url url = TRY(Url::parse(effect.to));
        const bool isFolder = effect.web.method == "PUT" && url.text().endsWith('/') && !url.query();
        return QStringList{url.text()
                           + (isFolder ? QUrl::toPercentEncoding(files.front().name) : QByteArray())};
    }
    QStringList destinations;
    for (const QString& name : namesFor(files))
        destinations << withPath(effect.to,
                                 (path.endsWith('/') ? path : path + '/') + name + (isSet ? "/" : ""));
    return destinations;
}

bool isTaken(const Store& store, const std::vector<ArtifactRecord>& files, const QString& destination,
             const PathFacts& place)
{
    const QUrl url(destination);
    if (!holdsNamedFiles(url))
        return false;
    for (const DeliveryRecord& other : store.deliveriesTo(destination)) {
        // Of a set that was lost, a part may remain. Only the same set may complete it.
        const bool mayHaveLeftPart
            = other.isSet() && other.state == DeliveryState::Failed && !other.isUnsent && !other.isOf(files);
        if (other.state == DeliveryState::Waiting || other.state == DeliveryState::Sending
            || (!url.isLocalFile() && (other.hasLeft() || other.wasNameTaken || mayHaveLeftPart)))
            return true;
    }
    return place.present.contains(url.adjusted(QUrl::StripTrailingSlash).fileName());
}

Result<> checkNotUncertain(const Store& store, const ArtifactRecord& artifact, const QString& destination)
{
    const auto isOfSameBytesAndPlace = [&](const DeliveryRecord& other) {
        return other.tenant == artifact.tenant
               && (other.digest == artifact.digest
                   || std::ranges::count(other.files, artifact.digest, &SetFile::sha256) > 0)
               && placeOf(other.destination) == placeOf(destination);
    };
    for (const DeliveryRecord& other : store.deliveriesIn(DeliveryState::Uncertain)) {
        if (isOfSameBytesAndPlace(other))
            return fail(
                ErrorCode::DeliveryUncertain,
                QString("These bytes may already have arrived there. Reconcile %1 first.").arg(other.id));
    }
    for (const DeliveryRecord& other : store.deliveriesIn(DeliveryState::Sending)) {
        if (!other.artifacts().contains(artifact.id) && isOfSameBytesAndPlace(other))
            return fail(
                ErrorCode::DeliveryUncertain,
                QString("These bytes are on their way there now. Wait for the outcome of %1.").arg(other.id));
    }
    return {};
}

} // namespace countersign
