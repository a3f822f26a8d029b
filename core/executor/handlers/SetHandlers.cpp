#include "executor/approval/Offers.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

Result<std::vector<ArtifactCase>> findSet(const Request& request, const GetSetOffers& asked)
{
    if (std::ssize(asked.artifacts) > kMaxSetFiles)
        return fail(ErrorCode::Usage, QString("A set has %1 files at most.").arg(kMaxSetFiles));
    std::vector<ArtifactCase> files;
    for (const ArtifactId& id : asked.artifacts) {
        files.push_back(TRY(findArtifact(request.store(), request.caller, id)));
        TRY(checkIsReviewer(files.back()));
    }
    std::ranges::sort(files, precedesInSet, [](const ArtifactCase& file) { return file.artifact.name; });
    TRY(checkMakeSet(recordsOf(files)));
    return files;
}

Result<SetOffers> setOffersWith(const GetSetOffers& asked, const Request& request, const FoundPlaces& places)
{
    return SetOffers{offersFor(request, TRY(findSet(request, asked)), places)};
}

} // namespace

Result<> getSetOffers(const Request& request, const GetSetOffers& asked, const Respond<SetOffers>& respond)
{
    const auto findPlaces = placeFinder(request, TRY(findSet(request, asked)));
    if (!findPlaces)
        return setOffersWith(asked, request, {}).map(respond);
    return request.after(request.executor.lookups, respond, findPlaces,
                         std::bind_front(setOffersWith, asked));
}

} // namespace countersign::handle
