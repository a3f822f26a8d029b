#pragma once

#include "api/Request.h"
#include "base/Ids.h"
#include "base/States.h"

namespace countersign {

enum class HitKind : std::uint8_t { File, Task, Comparison, Policy, Person, Agent };
constexpr auto namesOf(HitKind)
{
    return std::array{"file", "task", "comparison", "policy", "person", "agent"};
}

/// One thing that a search found. Its text is untrusted.
struct SearchHit {
    HitKind kind = HitKind::File;
    QString id; ///< A policy's is "tenant/name", and a person's or an agent's is their account's name.
    QString name; ///< Empty for a file whose name is withheld or erased.
    QString about; ///< A file's task's title, a policy's purpose, or a person's roles.
    QString tenant;
    // Of a file or a task.
    std::optional<QString> requester;
    std::optional<Time> created;
    std::optional<ArtifactState> fileState;
    std::optional<TaskState> taskState;
    // A file's latest.
    std::optional<DeliveryId> delivery;
    std::optional<DeliveryState> deliveryState;
};
DESCRIBE(SearchHit, kind, id, name, about, tenant, requester, created, fileState, taskState, delivery,
         deliveryState)

struct SearchHits {
    std::vector<SearchHit> items; ///< By kind. Files and tasks are newest first.
};
DESCRIBE(SearchHits, items)

/// Finds what has every word in a name or title that the caller may see, or has the id that is given.
struct Search {
    static constexpr const char* kName = "search";
    static constexpr qint64 kMostOfAKind = 100;
    using Reply = SearchHits;
    QString words;
    qint64 count = 20; ///< Of each kind.
};
DESCRIBE(Search, words, count)

} // namespace countersign
