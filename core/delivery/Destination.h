#pragma once

#include "findings/Inspection.h"
#include "http/Proxy.h"
#include "platform/File.h"
#include "policy/ChangeRule.h"
#include "policy/EffectRule.h"

#include <stop_token>

namespace countersign {

/// One artifact on its way to one address.
struct DeliveryRequest {
    QString address; ///< As it was signed.
    EffectRule effect;
    QString artifact;
    QString name;
    QString mediaType;
    Digest digest;
    qint64 size = 0;
    QByteArray secret;
    QString authorities; ///< A PEM file of further certificate authorities, if it exists.
    Proxy proxy;
    ChangeRule changeRule; ///< For a database, as are the rows.
    Rows changes;
};

enum class DeliveryOutcome : std::uint8_t {
    Unsent, ///< Nothing left, or nothing was kept, so the same approval can be tried again.
    Refused, ///< The receiver said that it did not take it.
    NameTaken, ///< Refused, and another name may do.
    Uncertain,
    Accepted,
    Verified,
};

struct DeliveryResult {
    DeliveryOutcome outcome = DeliveryOutcome::Uncertain;
    QString detail; ///< Its first line quotes no content. A second may.
};

inline DeliveryResult nameTaken()
{
    return {DeliveryOutcome::NameTaken, "Another file has that name there, and nothing is ever replaced."};
}

/// Has the last word before the receiver can have anything.
using Gate = std::function<Result<>()>;

/// One kind of receiver. Its calls are slow, and none sends twice or anywhere but the delivery's address.
class Destination {
public:
    static std::unique_ptr<Destination> of(DeliveryRequest request);

    explicit Destination(DeliveryRequest request)
        : m_request(std::move(request))
    {
    }
    virtual ~Destination() = default;
    Q_DISABLE_COPY_MOVE(Destination)

    /// `stop` breaks off an upload that is not yet whole.
    virtual DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) = 0;
    /// Verified, or else Uncertain: absence proves nothing, since a receiver may have taken it away.
    virtual DeliveryResult look() = 0;
    /// Tries the address and the secret, and sends no artifact. The answer says what that showed.
    virtual Result<QString> test() = 0;

    /// For a path, which has no timeout of its own: `tell` is called whenever it has answered.
    void onProgress(std::function<void()> tell) { m_tell = std::move(tell); }

protected:
    const DeliveryRequest& request() const { return m_request; }
    void noteProgress() const { m_tell(); }

private:
    DeliveryRequest m_request;
    std::function<void()> m_tell = [] {};
};

DeliveryResult unsent(const Error& cause);

/// Whether stored bytes are still the ones that were approved.
Result<> checkIntact(const Result<Digest>& found, const Digest& approved);

} // namespace countersign
