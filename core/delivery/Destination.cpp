#include "delivery/Destination.h"

#include "delivery/Bucket.h"
#include "delivery/DatabaseDestination.h"
#include "delivery/Folder.h"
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
    case DestinationKind::Sqlite:
    case DestinationKind::Postgres:
        break;
    }
    return std::make_unique<DatabaseDestination>(std::move(request));
}

DeliveryResult unsent(const Error& cause)
{
    return {DeliveryOutcome::Unsent, "Nothing was sent. " + cause.message};
}

Result<> checkIntact(const Result<Digest>& found, const Digest& approved)
{
    if (TRY(found) != approved)
        return fail(ErrorCode::ApprovalPayload,
                    QString("The stored file is damaged: its bytes are not the ones that were approved. "
                            "Put blobs/%1 back from a backup.")
                        .arg(approved.hex()));
    return {};
}

} // namespace countersign
