#include "store/Lifecycle.h"

#include <map>

namespace countersign {

const ArtifactTransition& transitionOf(ArtifactMove move)
{
    using enum ArtifactMove;
    constexpr Stage checking{ArtifactState::Checking};
    constexpr Stage candidate = kCandidate;
    constexpr Stage paused = kPaused;
    constexpr Stage quarantined{ArtifactState::Quarantined};
    constexpr Stage approved{ArtifactState::Approved};
    constexpr Stage returned{ArtifactState::Returned};
    constexpr Stage rejected{ArtifactState::Rejected};
    constexpr Stage superseded{ArtifactState::Superseded};
    constexpr Stage deleted{ArtifactState::Deleted};

    // clang-format off
    static const std::map<ArtifactMove, ArtifactTransition> table{
        {Pass,           {{checking},                                                     candidate}},
        {Quarantine,     {{checking},                                                     quarantined}},
        {Release,        {{quarantined},                                                  candidate}},
        {ReleaseToCheck, {{quarantined},                                                  checking}},
        {Recheck,        {{candidate, paused, approved},                                  checking}},
        {Pause,          {{checking, candidate, approved},                                paused}},
        {Resume,         {{paused},                                                       candidate}},
        {Approve,        {{checking, candidate, paused},                                  approved}},
        {Unapprove,      {{approved},                                                     candidate}},
        {Return,         {{candidate, paused, quarantined, approved},                     returned}},
        {Reject,         {{checking, candidate, paused, quarantined, approved, returned}, rejected}},
        {Supersede,      {{checking, candidate, paused, approved, returned},              superseded}},
        {Settle,         {{checking, candidate, paused, quarantined, returned},           superseded}},
        {SetAside,       {{checking},                                                     superseded}},
        {Erase,          {{checking, candidate, paused, quarantined, approved, returned,
                           rejected, superseded},                                         deleted}}};
    // clang-format on
    return table.at(move);
}

bool mayMove(DeliveryState from, DeliveryState to)
{
    using enum DeliveryState;
    // One stays where it is to take a new detail. Only a restore doubts one that is waiting or has failed.
    // clang-format off
    static const std::map<DeliveryState, std::vector<DeliveryState>> table{
        {Waiting,   {Waiting, Sending, Cancelled, Uncertain}},
        {Sending,   {Sending, Accepted, Verified, Uncertain, Failed, Cancelled}},
        {Uncertain, {Accepted, Verified, Failed}},
        {Accepted,  {Verified}},
        {Failed,    {Waiting, Uncertain}},
        {Verified,  {}},
        {Cancelled, {}}};
    // clang-format on
    return std::ranges::count(table.at(from), to) > 0;
}

} // namespace countersign
