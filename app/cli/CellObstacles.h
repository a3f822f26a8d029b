#pragma once

#include "base/Result.h"

/// What on a machine keeps cells from starting.
namespace countersign::cli {

/// The cause and its remedy, for a cell that this process failed to start with these words.
QString remedyForCells(const QString& said);

/// Fails, naming them, if systemd has settings for the team's service under which a cell cannot run. A cell
/// that is started from a shell meets none of those. Nothing if systemd has no such service.
std::optional<Result<>> checkServiceSettings();
QString remedyForService();

} // namespace countersign::cli
