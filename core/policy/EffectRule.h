#pragma once

#include "policy/MailTerms.h"
#include "policy/Section.h"
#include "policy/Tools.h"
#include "policy/WebTerms.h"

#include <QUrl>

namespace countersign {

enum class DestinationKind : std::uint8_t { Folder, Web, S3, Sqlite, Postgres, Mail, Tool };

/// Of an address as a policy or an approval has it.
std::optional<DestinationKind> kindOfDestination(const QUrl& address);
constexpr bool isDatabaseKind(std::optional<DestinationKind> kind)
{
    return kind == DestinationKind::Sqlite || kind == DestinationKind::Postgres;
}

/// Where some artifacts may go, and who must agree. A connector is one too, of the kind Tool.
struct EffectRule {
    QString name;
    QStringList artifacts;
    QString to;
    qint64 toLine = 0;
    DestinationKind kind = DestinationKind::Folder;
    QString path; ///< Of the folder or SQLite file.
    qint64 approvals = 1;
    QStringList approvers; ///< With none, any analyst.
    bool requesterMayApprove = false;
    Duration maxValidity = 15min;
    Duration hold = 0s;
    QString secret;
    Duration timeout = 30s; ///< The longest that a receiver may be silent.
    bool needsPresence = false; ///< Each approval needs a touch of a security key.
    // Each for its own kind.
    WebTerms web;
    MailTerms mail;
    ToolTerms tools;
    QString purpose; ///< What it is for, as requesters are told.

    /// Reads `to`, and the keys that say how to send.
    void readDestination(const Section& section);

    /// The same for a connector.
    void readServer(const Section& section);

    bool isConnector() const { return kind == DestinationKind::Tool; }
    /// Such as "effects.inbox".
    QString key() const { return (isConnector() ? "connectors." : "effects.") + name; }
    /// Whether its receiver is a server that libcurl talks to.
    bool isOverNetwork() const { return kind != DestinationKind::Folder && !isDatabase(); }
    bool isDatabase() const { return isDatabaseKind(kind); }
};

} // namespace countersign
