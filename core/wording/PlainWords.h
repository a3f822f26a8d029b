#pragma once

#include "base/Time.h"
#include "findings/PlainNames.h"

#include <QString>
#include <QUrl>

namespace countersign {

// What people are shown in the place of the protocol's words. Each result is plain text.

/// "Only in ours" for a comparison's only_ours. Any other value is someone's own word, and stays as it is.
QString plainStatus(const QString& status);

/// An address of a policy's or an approval's, with its file's name if it has one: "/srv/Price lists/a.csv",
/// "bucket reports, weekly/a.csv", "https://erp.example/reports", "table prices in /srv/erp.db",
/// "a@acme.example, with Bcc to b@acme.example", "tool create on https://tickets.example/mcp". It keeps all
/// that tells one place from another, and leaves out how it is reached.
QString plainDestination(const QString& address);
/// "Folder", "Web address", "S3 bucket", "SQLite database", "PostgreSQL database", "Mail" and so on.
QString plainDestinationKind(const QString& address);
/// Its host and port.
QString plainServer(const QUrl& address);

/// In local time, as short as its age allows: "09:02", "yesterday", "Monday", "3 Mar", "3 Mar 2029".
QString plainTime(Time time, Time now = systemTime());
/// The same with the time of day: "today at 09:02", "Monday at 09:02".
QString plainMoment(Time time, Time now = systemTime());

} // namespace countersign
