#include "agents/mcp/Resources.h"

#include "agents/mcp/Tool.h"
#include "api/Artifacts.h"
#include "base/Json.h"

#include <QRegularExpression>

namespace countersign::mcp {

namespace {

constexpr const char* kAllArtifacts = "countersign://artifacts";
constexpr qsizetype kMaxListedArtifacts = 100;

/// Empty unless it names one.
QString artifactIn(const QString& uri)
{
    static const QRegularExpression form(R"(\Acountersign://artifacts/([a-z0-9-]{1,64})\z)");
    return form.match(uri).captured(1);
}

Result<QJsonArray> latestArtifacts(Client& client, QJsonObject (*describe)(const ArtifactView&))
{
    QJsonArray found;
    TRY(client.forEach(ListOwnArtifacts(), [&](const ArtifactView& artifact) {
        found.append(describe(artifact));
        return found.size() < kMaxListedArtifacts;
    }));
    return found;
}

QJsonObject linkTo(const ArtifactView& artifact)
{
    return {{"uri", uriOfArtifact(artifact.id)},
            {"name", artifact.id},
            {"title", artifact.name},
            {"mimeType", "application/json"}};
}

/// Enough that each decision and each delivery changes it.
QJsonObject standingOf(const ArtifactView& artifact)
{
    QJsonArray deliveries;
    for (const DeliveryView& delivery : artifact.deliveries)
        deliveries.append(pick(delivery, &DeliveryView::effect, &DeliveryView::state));
    QJsonObject json = pick(artifact, &ArtifactView::id, &ArtifactView::name, &ArtifactView::state);
    json["uri"] = uriOfArtifact(artifact.id);
    json["decision_count"] = static_cast<qint64>(orEmpty(artifact.decisions).size());
    json["deliveries"] = deliveries;
    return json;
}

} // namespace

QString uriOfArtifact(const QString& id)
{
    return QString(kAllArtifacts) + '/' + id;
}

bool isResource(const QString& uri)
{
    return uri == kAllArtifacts || !artifactIn(uri).isEmpty();
}

Result<QJsonArray> listResources(Client& client)
{
    QJsonArray resources = TRY(latestArtifacts(client, linkTo));
    resources.prepend(QJsonObject{
        {"uri", kAllArtifacts},
        {"name", "artifacts"},
        {"title", "My artifacts"},
        {"description", "How your latest 100 files stand. Subscribe to hear of decisions on any."},
        {"mimeType", "application/json"}});
    return resources;
}

QJsonArray resourceTemplates()
{
    return {QJsonObject{{"uriTemplate", uriOfArtifact("{id}")},
                        {"name", "artifact"},
                        {"title", "An artifact"},
                        {"description", "One file's state, findings, reviewers' comments and deliveries. "
                                        "Subscribe to hear of decisions on it."},
                        {"mimeType", "application/json"}}};
}

Result<QByteArray> readResource(Client& client, const QString& uri)
{
    if (uri == kAllArtifacts) {
        const QJsonArray artifacts = TRY(latestArtifacts(client, standingOf));
        return compactJson({{"artifacts", artifacts}});
    }
    const QString id = artifactIn(uri);
    if (id.isEmpty())
        return fail(ErrorCode::NotFound,
                    QString("The resources are %1 and %2.").arg(kAllArtifacts, uriOfArtifact("{id}")));
    return compactJson(describeArtifact(TRY(client.ask(GetArtifact{id}))));
}

} // namespace countersign::mcp
