#pragma once

#include "inspect/archive/Zip.h"

#include <vector>

namespace countersign {

struct Relationship {
    QString source; ///< Empty for the package's own.
    QString id;
    QString kind; ///< The last word of its type, which is the same in strict and transitional files.
    QString target; ///< A member's full name, unless it is external.
    bool isExternal = false;
};

bool isRelationshipsPart(const QString& member);

/// An Office Open XML file: a zip of parts, tied together by relationships.
struct Package {
    Zip zip;
    std::vector<Relationship> relationships;
    QString mainPart;
    QString mainContentType; ///< Empty if this zip is no package.

    static Result<Package> open(const Zip& zip);

    /// The first part of this kind that `source` refers to. Empty if there is none, or it was left out.
    QString partOf(const QString& source, const QString& kind) const;
    /// The first of `source`'s relationships that has this value in `field`.
    const Relationship* find(const QString& source, QString Relationship::* field,
                             const QString& value) const;
};

} // namespace countersign
