#pragma once

#include "api/ArtifactView.h"

namespace countersign::ui {

/// A few words for each check that ran and found nothing.
QStringList passedChecksOf(const ArtifactView& file);

} // namespace countersign::ui
