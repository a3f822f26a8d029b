#pragma once

#include "support/Installation.h"

namespace countersign::test {

/// Six columns, of which the first, "sku", is a key. A million rows take 114 MB.
QByteArray pricedReport(int rows);

/// These write straight into the store of an executor that they stop.

/// Copies of one artifact, each older than the last and with a task of its own.
void fillQueue(const Installation& site, const QString& id, int count);
/// Copies of one delivery, each with a task, a file, a title, an address and a decision of its own.
void fillSent(const Installation& site, const QString& deliveryId, int count);
void fillLog(const Installation& site, qint64 size);
/// Requests for as many addresses, in one task's timeline.
void fillTimeline(const Installation& site, const QString& taskId, int steps);
/// Analysts of "acme".
void fillPeople(const Installation& site, int count);
/// Sessions of one task's requester that have ended, each with a request for an address that was answered.
void fillSessions(const Installation& site, const QString& taskId, int count);
/// Policies of "acme" like this one, and so many more versions of the first of them, "copy-0".
void fillPolicies(const Installation& site, const QString& name, int copies, int versions);

} // namespace countersign::test
