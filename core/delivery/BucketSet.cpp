// How a set reaches a bucket, which cannot make several files appear at once. Its manifest is written last,
// and says that the rest is there.

#include "delivery/Bucket.h"

namespace countersign {
namespace {

/// A delivery for each file, and then one for the manifest.
std::vector<DeliveryRequest> partsOf(const DeliveryRequest& set)
{
    const QByteArray manifest = manifestOf(set.files);
    std::vector<SetFile> files = set.files;
    files.push_back({{}, kManifestName, Digest::of(manifest), manifest.size()});
    std::vector<DeliveryRequest> parts;
    for (const SetFile& file : files) {
        QUrl address(set.address);
        address.setPath(address.path() + file.name, QUrl::DecodedMode);
        DeliveryRequest& part = parts.emplace_back(set);
        part.address = address.toString(QUrl::FullyEncoded);
        part.mediaType = set.mediaTypes.value(std::ssize(parts) - 1, "application/json");
        part.digest = file.sha256;
        part.size = file.size;
    }
    return parts;
}

DeliveryResult inPart(size_t arrived, const DeliveryRequest& set, const DeliveryResult& next)
{
    return {DeliveryOutcome::Uncertain,
            QString("The set may be there only in part: %1 of its %2 files are, and %3. %4")
                .arg(QString::number(arrived), QString::number(set.files.size()),
                     arrived < set.files.size() ? "the next may not be" : "its manifest may not be",
                     QString(next.detail).remove(unsent({}).detail))};
}

} // namespace

std::optional<DeliveryResult> BucketDestination::obstacle() const
{
    const Result<bool> there = isThere();
    if (!there)
        return unsent(there.error());
    if (!*there)
        return std::nullopt;
    const DeliveryResult found = ofWhatIsThere();
    if (found.outcome == DeliveryOutcome::Verified)
        return std::nullopt;
    return found.outcome == DeliveryOutcome::NameTaken ? found
                                                       : unsent({ErrorCode::DeliveryFailed, found.detail});
}

DeliveryResult BucketDestination::sendSet(const std::vector<File>& contents, const Gate& gate,
                                          const std::stop_token& stop)
{
    const std::vector<DeliveryRequest> parts = partsOf(request());
    const Result<File> manifest = File::inMemory(manifestOf(request().files));
    if (!manifest)
        return unsent(manifest.error());
    const auto contentOf
        = [&](size_t index) -> const File& { return index < contents.size() ? contents[index] : *manifest; };
    // Whatever can be known to stop a later file stops the first.
    for (size_t index = 0; index < parts.size(); ++index) {
        if (const auto intact = checkIntact(contentOf(index).digest(), parts[index].digest); !intact)
            return unsent(intact.error());
        if (const auto stopped = BucketDestination(parts[index]).obstacle())
            return *stopped;
    }

    // The executor's gate opens once, for the whole set.
    const Gate onward
        = [&] { return stop.stop_requested() ? fail(ErrorCode::Cancelled, "It was stopped.") : Result<>(); };
    DeliveryResult whole{DeliveryOutcome::Verified, "It arrived, and was read back unchanged."};
    for (size_t index = 0; index < parts.size(); ++index) {
        DeliveryResult result
            = BucketDestination(parts[index]).send(contentOf(index), index == 0 ? gate : onward, stop);
        if (index == 0 && result.outcome < DeliveryOutcome::Uncertain)
            return result;
        if (result.outcome <= DeliveryOutcome::Uncertain)
            return inPart(index, request(), result);
        if (result.outcome < whole.outcome
            || (result.outcome == whole.outcome && result.detail.size() > whole.detail.size()))
            whole = result; // The least that can be said of it, with any remark.
    }
    return whole;
}

DeliveryResult BucketDestination::lookForSet()
{
    const std::vector<DeliveryRequest> parts = partsOf(request());
    DeliveryResult found;
    for (size_t index = 0; index < parts.size(); ++index) {
        found = BucketDestination(parts[index]).look();
        if (found.outcome != DeliveryOutcome::Verified)
            return index == 0 ? found : inPart(index, request(), found);
    }
    return found;
}

} // namespace countersign
