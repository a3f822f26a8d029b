#include "executor/team/TeamSettings.h"

#include "address/Url.h"
#include "base/Text.h"
#include "platform/File.h"
#include "policy/Section.h"
#include "protocol/Tls.h"

#include <QDir>

namespace countersign {

namespace {

TeamSettings::Limits limitsIn(const Section& section)
{
    section.allowOnly(
        {"connections", "requests_per_second", "failed_logins_per_minute", "login_time", "cells", "storage"});
    const TeamSettings::Limits usual;
    return {section.integer("connections", usual.connections, 32, 16'384),
            section.integer("requests_per_second", usual.requestsPerSecond, 1, 100'000),
            section.integer("failed_logins_per_minute", usual.failedLoginsPerMinute, 1, 10'000),
            section.duration("login_time", usual.loginTime),
            section.integer("cells", usual.cells, 1, 16'384),
            section.size("storage", usual.storage, kMiB, kGiB * kMiB)};
}

QString webhookIn(const Section& root)
{
    if (root.text("webhook").isEmpty())
        return {};
    const auto url = Url::parse(root.text("webhook"));
    if (url
        && (url->scheme() == "https" || url->host() == "localhost"
            || QHostAddress(url->address()).isLoopback()))
        return url->text();
    root.complain("webhook", "must be an https address, or an http one on this machine.");
    return {};
}

Result<TeamSettings> parseSettings(const Home& home)
{
    const Section root
        = Section::parse(decodeSavedText(TRY(readSmallFile(home.teamSettingsFile(), kMaxPolicyBytes))));
    root.allowOnly(
        {"address", "listen", "certificate", "key", "syslog", "webhook", "backups", "drain_time", "limits"});
    root.require("address");
    const auto address = TeamAddress::parse(root.text("address"));
    if ((!address || address->pin) && root.has("address"))
        root.complain("address",
                      "must be a host, with or without a port, such as \"countersign.example:7431\".");

    TeamSettings settings{.address = address.value_or(TeamAddress()),
                          .listen = root.has("listen") ? QHostAddress(root.text("listen"))
                                                       : QHostAddress(QHostAddress::Any),
                          .limits = limitsIn(root.section("limits")),
                          .syslog = root.text("syslog"),
                          .webhook = webhookIn(root)};
    settings.drainTime = root.duration("drain_time", settings.drainTime, 0s);
    settings.backups = root.has("backups") ? root.text("backups") : "/var/backups/countersign";
    if (!settings.backups.startsWith('/'))
        root.complain("backups", "must be the full path of a folder.");
    if (settings.listen.isNull())
        root.complain("listen", "must be one of this machine's IP addresses.");
    if (!settings.syslog.isEmpty() && !settings.syslog.startsWith('/'))
        root.complain("syslog", "must be the full path of a socket, such as \"/dev/log\".");
    const bool isIssued = root.has("certificate") || root.has("key");
    if (isIssued) {
        root.require("certificate");
        root.require("key");
    }
    const QDir folder(home.path());
    const QString certificate = folder.filePath(isIssued ? root.text("certificate") : "tls.pem");
    const QString key = folder.filePath(isIssued ? root.text("key") : "tls.key");
    TRY(refuseIfAny(root.problems()));

    if (!isIssued && !folder.exists(certificate))
        TRY(writeTlsIdentity(certificate, key));
    settings.certificateFile = certificate;
    settings.keyFile = key;
    settings.tls = forExecutor(TRY(readTlsIdentity(certificate, key)));
    if (!isIssued)
        settings.address.pin = pinOf(settings.tls.localCertificate());
    return settings;
}

} // namespace

Result<std::optional<TeamSettings>> TeamSettings::of(const Home& home)
{
    if (!home.isTeams())
        return std::nullopt;
    auto settings = parseSettings(home);
    if (!settings)
        return fail(ErrorCode::InputInvalid,
                    QString("%1 cannot be used.\n%2").arg(home.teamSettingsFile(), settings.error().message));
    return *settings;
}

} // namespace countersign
