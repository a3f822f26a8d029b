#pragma once

#include "sandbox/Cell.h"

namespace countersign {

constexpr const char* kQemuPath = "/usr/bin/qemu-system-x86_64";

Result<> checkMachinesCanRun(Isolation isolation);

/// QEMU's words. Only the accelerator and the processor's model depend on the isolation.
QStringList machineCommand(const CellSpec& spec, const QString& streamDescriptor);

/// For a cell whose programs run on a kernel of their own. QEMU in turn runs in namespaces that hold only its
/// own files and the image, so whatever breaks out of it has gained nothing yet.
Result<std::unique_ptr<Cell>> startMachine(const CellSpec& spec, const std::stop_token& stop);

} // namespace countersign
