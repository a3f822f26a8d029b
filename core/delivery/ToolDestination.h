#pragma once

#include "base/Frame.h"
#include "delivery/McpClient.h"
#include "outbound/Jobs.h"

namespace countersign {

/// A tool of another MCP server, which is called with the file as its arguments.
class ToolDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    Result<QString> test() override;

private:
    Result<DeliveryResult> call(const File& content, const Gate& gate);

    std::optional<McpClient>
        m_client; ///< It outlives the call, so that the outcome does not wait for its farewell.
};

/// What a read came to, and the body that goes with that.
Result<std::pair<ToolAnswer, QByteArray>> answerOfRead(const McpAnswer& answer);

/// What the answer to a write means for its delivery.
DeliveryResult outcomeOfCall(const McpAnswer& answer);

} // namespace countersign
