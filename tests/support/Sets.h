#pragma once

#include "operations/ReviewSet.h"
#include "support/Installation.h"

namespace countersign::test {

using FileContents = QMap<QString, QByteArray>;

/// Adds the effect "set", which takes any *.txt and *.md, to the policy. It goes to the inbox unless `to` is
/// given.
PolicyParts takingSets(const Sandpit& site, const QString& effect = {}, const QString& to = {});
/// Python that writes these files.
QString codeWriting(const FileContents& files);
/// Has one task, called "Weekly pack", write them. Returns their ids, in the order of their names.
QStringList makeSet(const Installation& site, const FileContents& files);

Result<ReviewSet> reviewSet(Client& client, const QStringList& ids);
/// For the effect "set", and not yet signed.
Result<Statement> setApproval(const Installation& site, const QStringList& ids,
                              const QString& approver = "analyst-1");

/// Every file below a folder, hidden ones too, by its path from there.
FileContents filesBelow(const QString& folder);

} // namespace countersign::test
