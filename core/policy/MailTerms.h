#pragma once

#include "base/Result.h"
#include "policy/Section.h"

#include <QUrl>

namespace countersign {

/// Whether it is `name@domain` in ASCII, with nothing that a server could take for a route or a command.
bool isPlainMailAddress(const QString& address);

/// Whether a mail server or a web address is on this machine, by its own spelling.
bool isLoopbackHost(const QString& host);

/// One mail's way: the address that a reviewer signs.
struct MailRoute {
    static constexpr qsizetype kMaxRecipients = 100;

    QUrl server; ///< As the policy has it.
    QString sender;
    QStringList recipients; ///< Those that the mail names.
    QStringList blindCopies;

    static MailRoute of(const QString& destination);
    /// Such as `smtp://mail.example/?from=a@acme.example&to=b@acme.example&bcc=c@acme.example`.
    QString destination() const;
};

/// The keys of an effect that say who may send a mail, and to whom.
struct MailTerms {
    QString sender;
    QStringList recipients; ///< Addresses, in which a star stands for anything.

    static MailTerms read(const Section& section);
    bool allows(const QString& recipient) const;
};

} // namespace countersign
