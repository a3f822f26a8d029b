#include "executor/approval/Approvers.h"

namespace countersign {

bool lacksApprover(const Store& store, const Policy& policy, const Principal& requester)
{
    const std::vector<Principal> people = store.activePrincipals();
    return !policy.effects.empty() && std::ranges::none_of(policy.effects, [&](const EffectRule& effect) {
        return effect.approvals <= std::ranges::count_if(people, [&](const Principal& person) {
                   return person.holds(Role::Analyst, policy.tenant) && reviewsUnder(policy, person)
                          && (effect.approvers.isEmpty() || effect.approvers.contains(person.name))
                          && (person.name != requester.name || effect.requesterMayApprove);
               });
    });
}

} // namespace countersign
