#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

/// An S3 bucket, to which a file goes in one create-only PUT. A set's go one by one, and then its manifest.
class BucketDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    DeliveryResult sendSet(const std::vector<File>& contents, const Gate& gate,
                           const std::stop_token& stop) override;
    DeliveryResult lookForSet() override;
    Result<QString> test() override;

private:
    /// Addresses `call` to an object, signs it and makes it.
    HttpAnswer ask(HttpCall call, const QString& key, const Digest& payload = Digest::of({})) const;
    QString option(const QString& name) const;
    QString region() const;
    /// What the store is asked to encrypt with, or empty.
    QByteArray encryption() const;
    /// Whether the name is in use.
    Result<bool> isThere() const;
    /// Why the file could not be stored, if that can be told without sending it.
    std::optional<DeliveryResult> obstacle() const;
    DeliveryResult put(const File& content, const Gate& gate, const std::stop_token& stop);
    /// For when the name is in use, which may be by an earlier try.
    DeliveryResult ofWhatIsThere() const;
    QString objectKey() const { return QUrl(request().address).path(); }
};

} // namespace countersign
