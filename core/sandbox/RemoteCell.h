#pragma once

#include "base/Limits.h"
#include "sandbox/Cell.h"

namespace countersign {

/// What a spare remote cell has room for. Inputs are held in its memory.
constexpr qint64 kSpareInputBytes = 256 * kMiB;

/// A virtual machine or a Pod, in which resources/cell/cell_loader.py runs. It ends with this object.
class Carrier {
public:
    virtual ~Carrier() = default;

    /// Whether it could be lost with its stream left open. Each end then gives up on the other's silence.
    virtual bool mayFallSilent() const = 0;
    /// Does not wait.
    virtual bool hasEnded() const = 0;
    /// Why its stream has ended or fallen silent. Slow.
    virtual Error causeOfLoss(const CellLimits& limits) const = 0;
};

/// The cap on all of a carrier's memory: its cell's, the scratch space, the inputs and its own.
qint64 memoryToCarry(const CellSpec& spec);

/// Builds in a carrier the same walls as a cell has here, by way of resources/cell/cell_host.py.
Result<std::unique_ptr<Cell>> startRemoteCell(std::unique_ptr<Carrier> carrier, File stream,
                                              const CellSpec& spec, const std::stop_token& stop);

} // namespace countersign
