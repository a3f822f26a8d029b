#pragma once

#include "policy/Section.h"

#include <QUrl>

namespace countersign {

enum class DestinationKind : std::uint8_t { Folder, Web, S3, Sqlite, Postgres };

/// Of an address as a policy or an approval has it.
std::optional<DestinationKind> kindOfDestination(const QUrl& address);

/// Where some artifacts may go, and who must agree.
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
    QString method = "POST";
    QString verify;
    QString purpose; ///< What it is for, as requesters are told.

    /// Reads `to`, and the keys that say how to send.
    void readDestination(const Section& section);

    bool isDatabase() const { return kind == DestinationKind::Sqlite || kind == DestinationKind::Postgres; }
    /// Where a file can be read back. Empty if nowhere.
    QString verifyAddress(const QString& fileName, const QString& sha256) const;
};

} // namespace countersign
