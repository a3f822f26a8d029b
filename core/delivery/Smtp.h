#pragma once

#include "delivery/Destination.h"

namespace countersign {

/// A mail server, which takes a message for all of its recipients or for none.
class SmtpDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    Result<QString> test() override;

private:
    /// It outlives the call, since its QUIT waits for the server and the outcome must not wait for that.
    std::shared_ptr<void> m_dialogue;
};

} // namespace countersign
