#include "base/Json.h"
#include "executor/handlers/Handlers.h"
#include "http/Proxy.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QStorageInfo>

namespace countersign::handle {

namespace {

QJsonObject backlogJson(const Backlog& backlog, Time now)
{
    QJsonObject json{{"count", backlog.count}};
    if (backlog.oldest)
        json["oldest_seconds"] = qint64{(now - *backlog.oldest) / 1s};
    return json;
}

QJsonObject tenantStatus(const Request& request, const QString& name)
{
    const Store& store = request.store();
    const auto queue
        = [&](auto state) { return backlogJson(store.backlog(name, state), request.store().now()); };
    const TenantRecord quota = request.executor.quotas.inForce(name);
    return {{"name", name},
            {"cells", request.executor.runner.cellsOf(name)},
            {"max_cells", quota.maxCells},
            {"stored_bytes", store.bytesStoredBy(name)},
            {"max_bytes", quota.maxBytes},
            {"queues", QJsonObject{{"checking", queue(ArtifactState::Checking)},
                                   {"review", queue(ArtifactState::Candidate)},
                                   {"quarantine", queue(ArtifactState::Quarantined)},
                                   {"waiting_deliveries", queue(DeliveryState::Waiting)},
                                   {"uncertain_deliveries", queue(DeliveryState::Uncertain)}}}};
}

QJsonObject diskStatus(const Home& home)
{
    const QStorageInfo disk(home.path());
    return {
        {"database_bytes", QFileInfo(home.storeFile()).size() + QFileInfo(home.storeFile() + "-wal").size()},
        {"free_bytes", disk.bytesAvailable()},
        {"total_bytes", disk.bytesTotal()}};
}

QStringList ailmentsOf(const Executor& executor)
{
    constexpr qint64 kLeastFreeBytes = 256 * kMiB;
    const QStorageInfo disk(executor.store.home().path());
    const auto isExpiring = [](const TeamSettings& team) {
        return !team.address.pin
               && team.tls.localCertificate().expiryDate() < QDateTime::currentDateTimeUtc().addDays(14);
    };
    const bool storeWorks = guardStore([&] {
                                executor.store.log().checkHead();
                                return Result<>();
                            }).has_value();
    QStringList found;
    for (const auto& [name, applies] :
         {std::pair{"store", !storeWorks},
          {"disk", disk.isReadOnly() || disk.bytesAvailable() < kLeastFreeBytes},
          {"clock", executor.store.doubtsClock()},
          {"certificate", executor.team && isExpiring(*executor.team)},
          {"syslog", executor.syslog && executor.syslog->isFailing()},
          {"webhook", executor.webhook && executor.webhook->isFailing()},
          {"proxy", !Proxy::of(executor.store.home())},
          {"stalled", executor.dispatcher.hasStalled()},
          {"stopping", executor.runner.isDraining()}}) {
        if (applies)
            found.append(name);
    }
    return found;
}

} // namespace

Reply status(const Request& request)
{
    const Store& store = request.store();
    const bool seesAll = !request.peer.isRemote() || request.caller.isOperator();
    const QStringList own = request.caller.tenants();
    QJsonArray tenants;
    for (const TenantRecord& tenant : store.tenants()) {
        if (seesAll || (request.caller.key && own.contains(tenant.name)))
            tenants.append(tenantStatus(request, tenant.name));
    }
    const auto isInView = [&](const PauseRecord& pause) {
        return seesAll || pause.tenant.isEmpty() || own.contains(pause.tenant);
    };
    QJsonObject json{{"pid", QCoreApplication::applicationPid()},
                     {"paused", std::ranges::any_of(store.pauses(), isInView)},
                     {"clock_doubted", request.store().doubtsClock()},
                     {"initialised", !store.tenants().empty()},
                     {"executor", store.executorId()},
                     {"version", COUNTERSIGN_VERSION},
                     {"problems", toJsonArray(ailmentsOf(request.executor))},
                     {"tenants", tenants}};
    if (const auto& team = request.executor.team)
        json["address"] = team->address.text();
    if (seesAll) {
        json["home"] = request.store().home().path();
        json["recovery_key_saved"] = isRecoveryKeySaved(request.store());
        json["disk"] = diskStatus(request.store().home());
    }
    return json;
}

Reply health(const Request& request)
{
    const QStringList problems = ailmentsOf(request.executor);
    return QJsonObject{{"healthy", problems.isEmpty()}, {"problems", toJsonArray(problems)}};
}

} // namespace countersign::handle
