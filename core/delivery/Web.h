#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

/// An HTTP or HTTPS receiver, which takes the file as the body of one POST or PUT.
class WebDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    Result<QString> test() override;

private:
    HttpCall callTo(const QByteArray& method, const QString& url) const;
    std::optional<HttpAnswer> readBack() const;
};

} // namespace countersign
