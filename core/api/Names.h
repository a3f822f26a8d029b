#pragma once

#include "api/People.h"

#include <QMap>

namespace countersign {

// A display name is what a person is called on a screen. Policies, signatures and the log go by their
// account's name alone.

/// With its spaces tidied. It has no invisible character, no bracket and no word of mixed alphabets. Empty
/// text stands for none.
Result<QString> parseDisplayName(const QString& text);

/// What names have in common that a reader could take for one another.
QString likenessOf(const QString& name);

/// It gives nobody any right, so it is logged but not signed.
struct NamePerson {
    static constexpr const char* kName = "person.name";
    using Reply = PrincipalView;
    QString name;
    QString displayName; ///< Empty to take it away.
};
DESCRIBE(NamePerson, name, displayName)

struct DisplayNames {
    QMap<QString, QString> byAccount;
};
DESCRIBE(DisplayNames, byAccount)

/// Of the people whom `ListPrincipals` would give.
struct GetDisplayNames {
    static constexpr const char* kName = "person.names";
    using Reply = DisplayNames;
};
DESCRIBE(GetDisplayNames)

} // namespace countersign
