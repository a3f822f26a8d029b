#pragma once

#include "executor/access/Access.h"

namespace countersign {

// What a mail, a form or a call must meet, beyond what any file must.

/// Whether it is of the kind that the effect takes, and may go the way that it asks to. It has been checked.
Result<> checkSuits(const ArtifactRecord& artifact, const EffectRule& effect);

/// The way that a mail asks to go. Whether it may is still open.
MailRoute routeOfMail(const ArtifactRecord& mail, const EffectRule& effect);

/// Warnings of what a checked mail's bytes do not show: its Bcc, and that none of these effects can send it.
Findings findingsOfRoute(const ArtifactRecord& mail, const std::vector<EffectRule>& effects);

/// A call falls with its tool's definition, and a form with the credentials that its login was earned by.
Result<> checkActionStands(const CachedStore& store, const ArtifactCase& subject);

} // namespace countersign
