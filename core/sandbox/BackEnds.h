#pragma once

#include "sandbox/Cell.h"

namespace countersign {

/// Where a task would run that asks for this isolation and image, which may be empty. Fails if it could not.
Result<CellSite> siteFor(const Home& home, const std::shared_ptr<Cluster>& cluster, Isolation isolation,
                         const QString& image);

/// Fails if the back end or the image is missing. Nothing is ever run with less.
Result<> checkAvailable(const CellSite& site);

Result<std::unique_ptr<Cell>> startCell(const CellSpec& spec, const std::stop_token& stop);

} // namespace countersign
