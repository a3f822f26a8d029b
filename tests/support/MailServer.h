#pragma once

#include "support/Service.h"

namespace countersign::test {

/// aiosmtpd on loopback. With TLS it insists on that, and on a login. It knows everyone but nobody@.
class MailServer : public Service {
public:
    static constexpr const char* kSender = "reports@acme.example"; ///< And the name to log in with.
    static constexpr const char* kPassword = "mail/secret+key";

    enum class Security : std::uint8_t { Plain, StartTls, ImplicitTls };

    struct Received {
        QString sender;
        QStringList recipients;
        QByteArray bytes;
        bool isEncrypted = false;
        bool isLoggedIn = false;
    };

    explicit MailServer(Security security = Security::Plain);

    QString url() const { return (m_security == Security::ImplicitTls ? "smtps://" : "smtp://") + pair(); }
    /// The PEM file of the test authority that certified it, if it speaks TLS.
    QString authority() const { return file("authority.pem"); }
    /// A policy's sections for the artifact "letter", which is any .eml, and the effect "mail", which sends
    /// that to anyone at acme.example and has these lines too. With TLS, it names the secret "mail".
    QString sections(const QString& more = {}) const;

    /// How it takes mail from now on. It has no Manner::Crash.
    void behave(Manner manner) const { set("manner", nameOf(manner).toLatin1()); }
    std::vector<Received> received() const;

private:
    Security m_security;
};

/// A mail from that sender, as a script might save it: its lines end in LF.
struct Letter {
    QByteArray headers = "To: buying@acme.example\n";
    QByteArray text = "This week's prices are attached.\n";
    QByteArray attachedName = "prices.csv"; ///< With none, it is plain text.
    QByteArray attached = "item,price\nbolt,2\n";

    QByteArray bytes() const;
};

} // namespace countersign::test
