#pragma once

#include "delivery/Destination.h"

#include <QFileInfo>

namespace countersign {

/// A folder, in which the file appears whole or not at all, and replaces nothing.
class FolderDestination : public Destination {
public:
    using Destination::Destination;

    Landing send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    Landing look() override;
    Result<QString> test() override;

private:
    QFileInfo target() const { return QFileInfo(QUrl(parcel().address).toLocalFile()); }
    /// After an error, nothing has arrived.
    Result<> publish(const File& content, const Gate& gate) const;
};

/// `path` with the links resolved in as much of it as exists.
QString resolvePath(const QString& path);

} // namespace countersign
