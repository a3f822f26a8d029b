#include "executor/approval/Offers.h"

#include "executor/approval/Actions.h"
#include "executor/approval/Addressing.h"
#include "executor/approval/Spending.h"

namespace countersign {
namespace {

std::vector<EffectRule> effectsTakingAny(const std::vector<ArtifactCase>& files)
{
    std::vector<EffectRule> effects;
    for (const ArtifactCase& file : files) {
        for (const EffectRule& effect : effectsFor(file)) {
            if (std::ranges::count(effects, effect.name, &EffectRule::name) == 0)
                effects.push_back(effect);
        }
    }
    return effects;
}

Result<> checkAllApprovable(const Request& request, const std::vector<ArtifactCase>& files,
                            const EffectRule& effect)
{
    for (const ArtifactCase& file : files) {
        const QString& name = file.artifact.name;
        if (std::ranges::count(effectsFor(file), effect.name, &EffectRule::name) == 0)
            return fail(ErrorCode::ApprovalDestination,
                        QString("The policy does not send %1 to \"%2\".").arg(name, effect.name));
        TRY(checkApprovable(request.caller, file, effect)
                .and_then([&] { return checkOriginStands(request.store(), file.artifact); })
                .and_then([&] { return checkActionStands(request.store(), file); })
                .map_error(
                    [&](const Error& error) { return files.size() > 1 ? aboutFile(name, error) : error; }));
    }
    return {};
}

Result<QString> offeredDestination(const Request& request, const std::vector<ArtifactCase>& files,
                                   const EffectRule& effect, const FoundPlaces& places)
{
    TRY(checkAllApprovable(request, files, effect));
    const Failure unknown
        = fail(ErrorCode::ApprovalDestination, "Its destination was not looked at. Review it again.");
    const PathFacts place = effect.path.isEmpty() ? PathFacts() : TRY(places.value(effect.path, unknown));
    return nextDestination(request.store(), request.caller, recordsOf(files), effect, place);
}

} // namespace

std::vector<ArtifactRecord> recordsOf(const std::vector<ArtifactCase>& files)
{
    std::vector<ArtifactRecord> records;
    std::ranges::transform(files, std::back_inserter(records), &ArtifactCase::artifact);
    return records;
}

std::function<FoundPlaces(const std::stop_token&)> placeFinder(const Request& request,
                                                               const std::vector<ArtifactCase>& files)
{
    std::vector<EffectRule> effects = effectsTakingAny(files);
    std::erase_if(effects, [&](const EffectRule& effect) {
        return effect.path.isEmpty() || !checkAllApprovable(request, files, effect);
    });
    if (effects.empty())
        return {};
    return [effects, records = recordsOf(files), &executor = request.executor,
            tenant = referenced(request.store().tenant(files.front().artifact.tenant))](
               const std::stop_token& stop) {
        FoundPlaces places;
        for (const EffectRule& effect : effects)
            places[effect.path] = findPlace(executor.judge(stop), tenant, effect, records);
        return places;
    };
}

std::vector<Offer> offersFor(const Request& request, const std::vector<ArtifactCase>& files,
                             const FoundPlaces& places)
{
    std::vector<Offer> offers;
    for (const EffectRule& effect : effectsTakingAny(files)) {
        const Result<QString> destination = offeredDestination(request, files, effect, places);
        // A reviewer is shown a mail's recipients even where it cannot be approved.
        const QString asked = effect.kind == DestinationKind::Mail
                                  ? routeOfMail(files.front().artifact, effect).destination()
                                  : QString();
        offers.push_back({effect.name, destination.value_or(asked), effect.approvals, effect.maxValidity,
                          effect.hold, effect.isDatabase(),
                          destination ? std::nullopt : std::optional(destination.error()),
                          effect.needsPresence});
    }
    return offers;
}

} // namespace countersign
