#pragma once

#include "base/Time.h"

#include <QStringList>

namespace countersign {

// What people are shown in the place of the protocol's words. Each result is plain text.

/// "Hidden sheet" for hidden.sheet. A code that this version does not know is spelled out.
QString plainFinding(const QString& code);
/// The same for each, joined by commas.
QString plainFindings(const QStringList& codes);

/// "Excel workbook". A type that has no name here is given as it is.
QString plainType(const QString& mediaType);

/// "Only in ours" for a comparison's only_ours. Any other value is someone's own word, and stays as it is.
QString plainStatus(const QString& status);

/// "Supplier prices" for a name such as supplier_prices or supplier-prices.
QString plainName(const QString& name);

/// An address of a policy's or an approval's, with its file's name if it has one: "/srv/Price lists/a.csv",
/// "bucket reports, weekly/a.csv", "https://erp.example/reports", "table prices in /srv/erp.db". It keeps
/// all that tells one place from another, and leaves out how it is reached.
QString plainDestination(const QString& address);
/// "Folder", "Web address", "S3 bucket", "SQLite database", "PostgreSQL database".
QString plainDestinationKind(const QString& address);

/// In local time, as short as its age allows: "09:02", "yesterday", "Monday", "3 Mar", "3 Mar 2029".
QString plainTime(Time time, Time now = systemTime());
/// The same with the time of day: "today at 09:02", "Monday at 09:02".
QString plainMoment(Time time, Time now = systemTime());
/// In the largest unit that gives it exactly: "90 days", "1 hour", "90 seconds".
QString plainDuration(Duration span);

} // namespace countersign
