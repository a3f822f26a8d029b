#pragma once

#include "api/ArtifactView.h"

namespace countersign::ui {

/// Its task's title, or else its name.
QString titleOfDelivery(const DeliveryView& delivery);
/// "report.csv", or "A set of 3 files".
QString contentsOfDelivery(const DeliveryView& delivery);
/// Its one file, with no size, or those of its set.
std::vector<SetFile> filesOfDelivery(const DeliveryView& delivery);

/// Nobody can be asked afterwards whether a mail or a call arrived.
bool canBeLookedFor(const QString& destination);

} // namespace countersign::ui
