#pragma once

#include "base/Limits.h"
#include "delivery/Destination.h"

#include <QFileInfo>

namespace countersign {

/// Or a slow share would be silent for as long as the whole of a large file takes.
constexpr qint64 kBytesBetweenSyncs = 32 * kMiB;

/// A folder, in which a file, or a set's own folder, appears whole or not at all, and replaces nothing.
class FolderDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    DeliveryResult sendSet(const std::vector<File>& contents, const Gate& gate,
                           const std::stop_token& stop) override;
    DeliveryResult lookForSet() override;
    Result<QString> test() override;

private:
    /// The file, or the set's folder.
    QFileInfo target() const;
    /// Gives its digest. With a `copy`, that is made on the way.
    Result<Digest> read(const File& file, const File& copy = {}) const;
    /// After an error, nothing has arrived.
    Result<> publish(const File& content, const Gate& gate) const;
    Result<> publishSet(const std::vector<File>& contents, const Gate& gate) const;
    /// For what has just been published, and has then been looked for.
    DeliveryResult confirm(const DeliveryResult& found) const;
};

} // namespace countersign
