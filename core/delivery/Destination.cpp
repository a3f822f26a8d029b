#include "delivery/Destination.h"

#include "delivery/Bucket.h"
#include "delivery/Folder.h"
#include "delivery/Records.h"
#include "delivery/Web.h"

namespace countersign {

std::unique_ptr<Destination> Destination::of(Parcel parcel)
{
    switch (parcel.effect.kind) {
    case DestinationKind::Folder:
        return std::make_unique<FolderDestination>(std::move(parcel));
    case DestinationKind::Web:
        return std::make_unique<WebDestination>(std::move(parcel));
    case DestinationKind::S3:
        return std::make_unique<BucketDestination>(std::move(parcel));
    case DestinationKind::Sqlite:
    case DestinationKind::Postgres:
        break;
    }
    return std::make_unique<RecordsDestination>(std::move(parcel));
}

Landing unsent(const Error& cause)
{
    return {Fate::Unsent, "Nothing was sent. " + cause.message};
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
