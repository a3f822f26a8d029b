#include "executor/handlers/Handlers.h"
#include "http/Proxy.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QStorageInfo>

namespace countersign::handle {

namespace {

TenantStatus tenantStatus(const Request& request, const QString& name)
{
    const Store& store = request.store();
    const auto queue = [&](auto state) {
        const auto [count, oldest] = store.backlog(name, state);
        return BacklogView{count, oldest ? std::optional<qint64>((request.store().now() - *oldest) / 1s)
                                         : std::nullopt};
    };
    const TenantRecord quota = request.executor.quotas.inForce(name);
    return {name,
            request.executor.runner.cellsOf(name),
            quota.maxCells,
            store.bytesStoredBy(name),
            quota.maxBytes,
            {queue(ArtifactState::Checking), queue(ArtifactState::Candidate),
             queue(ArtifactState::Quarantined), queue(DeliveryState::Waiting),
             queue(DeliveryState::Uncertain)}};
}

DiskStatus diskStatus(const Home& home)
{
    const QStorageInfo disk(home.path());
    return {QFileInfo(home.storeFile()).size() + QFileInfo(home.storeFile() + "-wal").size(),
            disk.bytesAvailable(), disk.bytesTotal()};
}

std::vector<Ailment> ailmentsOf(const Executor& executor)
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
    std::vector<Ailment> found;
    for (const auto& [ailment, applies] :
         {std::pair{Ailment::Store, !storeWorks},
          {Ailment::Disk, disk.isReadOnly() || disk.bytesAvailable() < kLeastFreeBytes},
          {Ailment::DoubtedClock, executor.store.doubtsClock()},
          {Ailment::Certificate, executor.team && isExpiring(*executor.team)},
          {Ailment::Syslog, executor.syslog && executor.syslog->isFailing()},
          {Ailment::Webhook, executor.webhook && executor.webhook->isFailing()},
          {Ailment::Proxy, !Proxy::of(executor.store.home())},
          {Ailment::Stalled, executor.dispatcher.hasStalled()},
          {Ailment::Stopping, executor.runner.isDraining()}}) {
        if (applies)
            found.push_back(ailment);
    }
    return found;
}

} // namespace

Result<StatusView> status(const Request& request, const GetStatus&)
{
    const Store& store = request.store();
    // The counts of files and bytes would tell an agent of its real runs.
    const bool isAgent = request.caller.isActive() && !request.caller.key;
    const bool seesAll = (!request.peer.isRemote() && !isAgent) || request.caller.isOperator();
    const QStringList own = request.caller.tenants();
    std::vector<TenantStatus> tenants;
    for (const TenantRecord& tenant : store.tenants()) {
        if (seesAll || (request.caller.key && own.contains(tenant.name)))
            tenants.push_back(tenantStatus(request, tenant.name));
    }
    const auto isInView = [&](const PauseRecord& pause) {
        return seesAll || pause.tenant.isEmpty() || own.contains(pause.tenant);
    };
    StatusView shown{.pid = QCoreApplication::applicationPid(),
                     .paused = std::ranges::any_of(store.pauses(), isInView),
                     .clockDoubted = request.store().doubtsClock(),
                     .initialised = !store.tenants().empty(),
                     .executor = store.executorId(),
                     .version = COUNTERSIGN_VERSION,
                     .problems = ailmentsOf(request.executor),
                     .tenants = tenants};
    if (const auto& team = request.executor.team)
        shown.address = team->address.text();
    if (seesAll) {
        shown.home = request.store().home().path();
        shown.recoveryKeySaved = isRecoveryKeySaved(request.store());
        shown.disk = diskStatus(request.store().home());
    }
    return shown;
}

Result<HealthView> health(const Request& request, const GetHealth&)
{
    const std::vector<Ailment> problems = ailmentsOf(request.executor);
    return HealthView{problems.empty(), problems};
}

} // namespace countersign::handle
