#pragma once

#include "api/Connectors.h"
#include "support/MailServer.h"
#include "support/ToolServer.h"
#include "support/Website.h"

namespace countersign::test {

/// Hands in a file under the policy "plain" as "agent", and returns its id once it has been checked.
QString submitted(const Installation& site, const QString& name, const QByteArray& content);
/// Calls a tool of the connector "tickets" as "agent".
Result<CallOutcome> callTool(const Installation& site, const QString& tool,
                             const QByteArray& arguments = "{}", const TaskId& task = {});
/// Stores a secret of "acme".
void keepSecret(const Installation& site, const QString& name, const QByteArray& value);

/// A receiver for each kind of action, for what must hold of them all.
struct Receivers {
    /// The effect of each.
    static QStringList effects() { return {"mail", "web", "tickets"}; }

    /// A policy's sections for them, each with these lines too.
    QString sections(const QString& more = {}) const;
    /// Has "agent" ask for an action that holds these words, and returns its id once it has been checked.
    static QString propose(const Installation& site, const QString& effect, const QByteArray& words);
    /// How many of all that they have been sent hold these words.
    qsizetype copiesOf(const QByteArray& words) const;
    void behave(const QString& effect, Manner manner) const;

    MailServer mail;
    Website web;
    ToolServer tools;
};

} // namespace countersign::test
