#pragma once

#include "api/Reviews.h"
#include "executor/server/Request.h"

namespace countersign {

// Where the caller could send one file, or the files of a set in its order.

/// What was found at effects' paths, by path.
using FoundPlaces = QMap<QString, Result<PathFacts>>;

/// The slow work of looking at those paths. Empty if there are none to look at.
std::function<FoundPlaces(const std::stop_token&)> placeFinder(const Request& request,
                                                               const std::vector<ArtifactCase>& files);

/// One for each effect that takes any of the files.
std::vector<Offer> offersFor(const Request& request, const std::vector<ArtifactCase>& files,
                             const FoundPlaces& places);

std::vector<ArtifactRecord> recordsOf(const std::vector<ArtifactCase>& files);

} // namespace countersign
