#pragma once

#include "api/Request.h"

#include <QStringList>

namespace countersign {

/// A search of the names of all files, decided ones too, or of the titles of all tasks. It only narrows down
/// what is worth looking at: whether a viewer may see each is for its caller to check.
struct NameSearch {
    enum class Among : std::uint8_t { Files, Tasks };

    Among among = Among::Files;
    QStringList words; ///< Folded.
    QStringList tenants;
    QString requester; ///< All that they asked for counts.
    QStringList policies; ///< So does all under these, each as "tenant/name",
    QStringList closedVersions; ///< but for these, each as "tenant/name/version".
    Cursor after;
};

} // namespace countersign
