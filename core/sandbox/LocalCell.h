#pragma once

#include "sandbox/Cell.h"

namespace countersign {

/// A cell on this machine, which another of its processes can join.
class LocalCell : public Cell {
public:
    /// A pidfd.
    virtual const File& firstProcess() const = 0;
    /// Not open if the cell has no cgroup.
    virtual const File& cgroupEntrance() const = 0;
};

Result<std::unique_ptr<LocalCell>> startLocalCell(const CellSpec& spec, const std::stop_token& stop);

} // namespace countersign
