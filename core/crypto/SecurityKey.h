#pragma once

#include "base/Result.h"

namespace countersign {

/// The public half of a FIDO2 key, as OpenSSH writes it. Its signatures are in OpenSSH's SSHSIG format.
class SecurityKey {
public:
    /// What each signature is for, so that none that was made for a login or a commit can stand in.
    static constexpr const char* kNamespace = "countersign";

    /// From the line of a `.pub` file.
    static Result<SecurityKey> parse(const QString& line);
    /// The key that made this signature, provided that it is over `message` and says that the key was
    /// touched. OpenSSH's own verifier does not look at that.
    static Result<SecurityKey> thatWasTouchedFor(QByteArrayView message, const QByteArray& signature);

    /// That line, without a comment.
    QString text() const;
    QString fingerprint() const;

    bool operator==(const SecurityKey&) const = default;

private:
    SecurityKey() = default;
    static Result<SecurityKey> fromWire(const QByteArray& wire);
    bool verifies(const QByteArray& signedBytes, const QByteArray& signature) const;

    QByteArray m_wire;
    QByteArray m_type;
    QByteArray m_point;
    QByteArray m_application;
};

} // namespace countersign
