#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

/// An HTTP or HTTPS receiver, which takes the file in one request.
class WebDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    Result<QString> test() override;

private:
    struct ReadBack {
        DeliveryResult found;
        bool contradicts = false;
    };
    std::optional<ReadBack> readBack(const QMap<QString, QString>& replyFields) const;
};

} // namespace countersign
