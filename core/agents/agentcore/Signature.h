#pragma once

#include "agents/agentcore/AwsResponses.h"
#include "base/Time.h"

namespace countersign::agentcore {

/// A request's AWS Signature Version 4. The access key id is the agent's name, and the secret is its token.
class Signature {
public:
    /// Checks all that can be checked before the body is read.
    static Result<Signature> of(const Request& head, const QString& keyId, Time now);
    Result<> verify(const Request& whole, const QString& secret) const;
    /// Any will do. It is only said back, in ARNs.
    QString region() const { return QString::fromLatin1(m_scope.at(1)); }

private:
    Signature() = default;

    QByteArrayList m_scope;
    QByteArrayList m_signedHeaders;
    QByteArray m_claimed;
};

} // namespace countersign::agentcore
