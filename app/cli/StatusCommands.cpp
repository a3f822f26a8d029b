#include "Format.h"
#include "base/Units.h"
#include "operations/Backups.h"

namespace countersign::cli {

namespace {

QString describeAge(qint64 seconds)
{
    const Duration age = 1s * seconds;
    const Duration unit = age >= 48h ? 24h : age >= 2h ? 1h : age >= 2min ? Duration(1min) : Duration(1s);
    return describeDuration(std::max(age - age % unit, unit));
}

QString describeTenant(const TenantStatus& tenant)
{
    Rows rows{{"  Cells running", QString::number(tenant.cells)
                                      + (tenant.maxCells > 0 ? QString(" of %1").arg(tenant.maxCells) : "")},
              {"  Stored", describeSize(tenant.storedBytes)
                               + (tenant.maxBytes > 0 ? " of " + describeSize(tenant.maxBytes) : "")}};
    const Backlogs& queues = tenant.queues;
    for (const auto& [queue, title] : {std::pair{queues.checking, "Being checked"},
                                       {queues.review, "Awaiting review"},
                                       {queues.quarantine, "In quarantine"},
                                       {queues.waitingDeliveries, "Waiting deliveries"},
                                       {queues.uncertainDeliveries, "Uncertain deliveries"}})
        rows.push_back(
            {QString("  ") + title,
             QString::number(queue.count)
                 + (queue.oldestSeconds ? ", the oldest for " + describeAge(orEmpty(queue.oldestSeconds))
                                        : QString())});
    return '\n' + tenant.name + '\n' + alignColumns(rows);
}

Result<Outcome> runStatus(const Invocation& call)
{
    const StatusView status
        = TRY(TRY(call.home().remote() ? call.logIn() : Client::open(call.home(), IfStopped::Start))
                  .ask(GetStatus()));
    QStringList lines{QString("The executor is running as process %1%2.")
                          .arg(status.pid)
                          .arg(status.home ? ", in " + *status.home : "")};
    if (status.address)
        lines << "It serves a team at " + *status.address;
    if (!status.initialised)
        lines << "It is not set up yet. Run: countersign init";
    if (status.paused)
        lines << "Work is paused. See: countersign pauses";
    if (status.initialised && status.recoveryKeySaved == false)
        lines << recoveryKeyWarning() + kHowToSaveRecoveryKey;
    lines << describeAilments(status.problems);
    if (const auto& disk = status.disk)
        lines << QString("Its database takes %1. The disk has %2 free, of %3.")
                     .arg(describeSize(disk->databaseBytes), describeSize(disk->freeBytes),
                          describeSize(disk->totalBytes));
    for (const TenantStatus& tenant : status.tenants)
        lines << describeTenant(tenant);
    return Outcome{encode(status), lines.join('\n')};
}

Result<Outcome> runHealth(const Invocation& call)
{
    const HealthView health = TRY(TRY(Client::open(call.home(), IfStopped::Fail)).ask(GetHealth()));
    if (health.healthy)
        return Outcome{encode(health), "The executor is healthy."};
    return Outcome{encode(health), describeAilments(health.problems).join('\n'), ExitStatus::Failed};
}

} // namespace

QStringList describeAilments(const std::vector<Ailment>& problems)
{
    static const QMap<Ailment, QString> sentences{
        {Ailment::Store,
         "The store cannot be read, or its log does not match its checkpoint. Restore a backup."},
        {Ailment::Disk, "The executor's disk is nearly full, or read-only. Make room on it."},
        {Ailment::DoubtedClock,
         "The clock has leapt ahead, so nothing expires from the store. Once it is right, run: "
         "countersign clock reset"},
        {Ailment::Certificate,
         "The TLS certificate expires within two weeks. Renew it, and restart the executor."},
        {Ailment::Syslog,
         "The audit log is not reaching syslog. Start syslog, or correct its socket in team.toml."},
        {Ailment::Webhook, "The webhook is failing. The executor's log says how."},
        {Ailment::Proxy,
         "The executor's proxy.toml is faulty, so nothing can be fetched or sent. Each attempt says why."},
        {Ailment::Stalled,
         "A delivery waits for a destination that has stopped answering. See: countersign deliveries"},
        {Ailment::Stopping, "The executor is stopping, and takes no new tasks."}};
    QStringList lines;
    for (const Ailment problem : problems)
        lines.append(sentences.value(problem));
    return lines;
}

Commands statusCommands()
{
    return {{"status",
             "Show the executor, its queues and its disk. A personal one is started if need be",
             {},
             runStatus},
            {"health",
             "For monitoring: exit with 0 if the executor answers and is well. It needs no login",
             {},
             runHealth}};
}

} // namespace countersign::cli
