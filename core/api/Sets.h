#pragma once

#include "api/Reviews.h"

namespace countersign {

struct SetOffers {
    std::vector<Offer> offers;
};
DESCRIBE(SetOffers, offers)

/// Where files of one task could go together.
struct GetSetOffers {
    static constexpr const char* kName = "set.offers";
    using Reply = SetOffers;
    std::vector<ArtifactId> artifacts; ///< In any order.
};
DESCRIBE(GetSetOffers, artifacts)

} // namespace countersign
