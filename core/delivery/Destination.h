#pragma once

#include "outbound/Delivery.h"

#include <stop_token>

namespace countersign {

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
    /// The same two for a set, with `contents` in the order of its files. Most kinds of receiver take none.
    virtual DeliveryResult sendSet(const std::vector<File>& contents, const Gate& gate,
                                   const std::stop_token& stop);
    virtual DeliveryResult lookForSet();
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

} // namespace countersign
