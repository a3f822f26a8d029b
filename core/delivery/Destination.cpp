#include "delivery/Destination.h"

#include "delivery/Bucket.h"
#include "delivery/DatabaseDestination.h"
#include "delivery/Folder.h"
#include "delivery/Smtp.h"
#include "delivery/ToolDestination.h"
#include "delivery/Web.h"

namespace countersign {

std::unique_ptr<Destination> Destination::of(DeliveryRequest request)
{
    switch (request.effect.kind) {
    case DestinationKind::Folder:
        return std::make_unique<FolderDestination>(std::move(request));
    case DestinationKind::Web:
        return std::make_unique<WebDestination>(std::move(request));
    case DestinationKind::S3:
        return std::make_unique<BucketDestination>(std::move(request));
    case DestinationKind::Mail:
        return std::make_unique<SmtpDestination>(std::move(request));
    case DestinationKind::Tool:
        return std::make_unique<ToolDestination>(std::move(request));
    case DestinationKind::Sqlite:
    case DestinationKind::Postgres:
        break;
    }
    return std::make_unique<DatabaseDestination>(std::move(request));
}

DeliveryResult Destination::sendSet(const std::vector<File>&, const Gate&, const std::stop_token&)
{
    return unsent({ErrorCode::ApprovalDestination, "Only a folder or a bucket takes a set."});
}

DeliveryResult Destination::lookForSet()
{
    return {DeliveryOutcome::Uncertain, "Only a folder or a bucket takes a set."};
}

} // namespace countersign
