#pragma once

#include "base/States.h"
#include "sandbox/CellImage.h"

#include <memory>

namespace countersign {

class Cluster;

/// What a cell is made of, and where it runs.
struct CellSite {
    Isolation isolation = Isolation::Namespaces;
    std::optional<CellImage> image; ///< With none, it has the host's programs.
    std::shared_ptr<Cluster> cluster; ///< With none, it runs on this machine.

    bool isMachine() const
    {
        return !cluster && (isolation == Isolation::Microvm || isolation == Isolation::MicrovmEmulated);
    }
    /// Whether it is reached only through a stream.
    bool isRemote() const { return cluster || isMachine(); }
    /// What to put before the path of one of its programs, to look at that here.
    QString root() const { return image ? image->root() : QString(); }

    bool operator==(const CellSite&) const = default;
};

} // namespace countersign
