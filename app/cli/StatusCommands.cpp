#include "Format.h"
#include "base/Json.h"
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

QString describeTenant(const QJsonObject& tenant)
{
    const auto ofQuota = [&](const char* field, const auto& describe) {
        return tenant[field].toInteger() > 0 ? " of " + describe(tenant[field].toInteger()) : QString();
    };
    Rows rows{
        {"  Cells running", QString::number(tenant["cells"].toInteger())
                                + ofQuota("max_cells", [](qint64 n) { return QString::number(n); })},
        {"  Stored", describeSize(tenant["stored_bytes"].toInteger()) + ofQuota("max_bytes", describeSize)}};
    for (const auto& [field, title] : {std::pair{"checking", "Being checked"},
                                       {"review", "Awaiting review"},
                                       {"quarantine", "In quarantine"},
                                       {"waiting_deliveries", "Waiting deliveries"},
                                       {"uncertain_deliveries", "Uncertain deliveries"}}) {
        const QJsonObject queue = tenant["queues"][field].toObject();
        rows.push_back({QString("  ") + title,
                        QString::number(queue["count"].toInteger())
                            + (queue.contains("oldest_seconds")
                                   ? ", the oldest for " + describeAge(queue["oldest_seconds"].toInteger())
                                   : QString())});
    }
    return '\n' + tenant["name"].toString() + '\n' + alignColumns(rows);
}

Result<Outcome> runStatus(const Invocation& call)
{
    const QJsonObject status
        = TRY(TRY(call.home().remote() ? call.logIn() : Client::open(call.home(), IfStopped::Start))
                  .call("status"));
    QStringList lines{QString("The executor is running as process %1%2.")
                          .arg(status["pid"].toInteger())
                          .arg(status.contains("home") ? ", in " + status["home"].toString() : "")};
    if (status.contains("address"))
        lines << "It serves a team at " + status["address"].toString();
    if (!status["initialised"].toBool())
        lines << "It is not set up yet. Run: countersign init";
    if (status["paused"].toBool())
        lines << "Work is paused. See: countersign pauses";
    if (status["initialised"].toBool() && status["recovery_key_saved"] == false)
        lines << recoveryKeyWarning();
    lines << describeAilments(status["problems"]);
    if (const QJsonObject disk = status["disk"].toObject(); !disk.isEmpty())
        lines << QString("Its database takes %1. The disk has %2 free, of %3.")
                     .arg(describeSize(disk["database_bytes"].toInteger()),
                          describeSize(disk["free_bytes"].toInteger()),
                          describeSize(disk["total_bytes"].toInteger()));
    for (const QJsonObject& tenant : objectsOf(status["tenants"]))
        lines << describeTenant(tenant);
    return Outcome{status, lines.join('\n')};
}

Result<Outcome> runHealth(const Invocation& call)
{
    const QJsonObject health = TRY(TRY(Client::open(call.home(), IfStopped::Fail)).call("health"));
    if (health["healthy"].toBool())
        return Outcome{health, "The executor is healthy."};
    return Outcome{health, describeAilments(health["problems"]).join('\n'), ExitStatus::Failed};
}

} // namespace

QStringList describeAilments(const QJsonValue& problems)
{
    static const QMap<QString, QString> sentences{
        {"store", "The store cannot be read, or its log does not match its checkpoint. Restore a backup."},
        {"disk", "The executor's disk is nearly full, or read-only. Make room on it."},
        {"clock", "The clock has leapt ahead, so nothing expires from the store. Once it is right, run: "
                  "countersign clock reset"},
        {"certificate", "The TLS certificate expires within two weeks. Renew it, and restart the executor."},
        {"syslog", "The audit log is not reaching syslog. Start syslog, or correct its socket in team.toml."},
        {"webhook", "The webhook is failing. The executor's log says how."},
        {"proxy",
         "The executor's proxy.toml is faulty, so nothing can be fetched or sent. Each attempt says why."},
        {"stalled",
         "A delivery waits for a destination that has stopped answering. See: countersign deliveries"},
        {"stopping", "The executor is stopping, and takes no new tasks."}};
    QStringList lines;
    for (const QString& problem : stringsOf(problems))
        lines.append(sentences.value(problem, problem));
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
