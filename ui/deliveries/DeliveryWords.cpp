#include "deliveries/DeliveryWords.h"

#include "base/Text.h"
#include "base/Tr.h"

namespace countersign::ui {

QString titleOfDelivery(const DeliveryView& delivery)
{
    return delivery.title.value_or(delivery.name);
}

QString contentsOfDelivery(const DeliveryView& delivery)
{
    return delivery.files ? Tr::tr("A set of %1 files").arg(delivery.files->size()) : visible(delivery.name);
}

std::vector<SetFile> filesOfDelivery(const DeliveryView& delivery)
{
    return delivery.files.value_or(std::vector<SetFile>{{delivery.artifact, delivery.name, delivery.sha256}});
}

bool canBeLookedFor(const QString& destination)
{
    const auto kind = kindOfDestination(QUrl(destination));
    return kind != DestinationKind::Mail && kind != DestinationKind::Tool;
}

} // namespace countersign::ui
