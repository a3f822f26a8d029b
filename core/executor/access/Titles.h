#pragma once

#include "executor/access/Access.h"
#include "policy/Title.h"

namespace countersign {

/// A task's title is its requester's words, so it is for them and for its reviewers. Anyone else gets one
/// from its policy's purpose, as everyone does once it is erased. `visibility` is that of its artifacts.
inline QString titleAsSeen(const TaskContext& context, Visibility visibility)
{
    const QString& own = context.task.title;
    return visibility >= Visibility::Requester && !own.isEmpty() ? asTitle(own)
                                                                 : usualTitle(context.contract.terms());
}

} // namespace countersign
