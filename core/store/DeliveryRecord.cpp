#include "store/Records.h"

namespace countersign {

QStringList DeliveryRecord::artifacts() const
{
    return artifactsIn(files, artifact);
}

bool DeliveryRecord::isOf(const std::vector<ArtifactRecord>& those) const
{
    return std::ranges::equal(artifacts(), those, std::equal_to<QString>(), {}, &ArtifactRecord::id);
}

QJsonObject DeliveryRecord::describedIn(QJsonObject details) const
{
    details["delivery"] = id;
    details["artifact"] = artifact;
    details["sha256"] = digest.hex();
    QJsonObject digests;
    for (const SetFile& file : files)
        digests[file.artifact] = file.sha256.hex();
    if (isSet())
        details["artifacts"] = digests;
    return details;
}

} // namespace countersign
