#pragma once

#include "base/Limits.h"
#include "base/Result.h"

#include <vector>

namespace countersign {

/// One value of a JSON object, at any depth.
struct JsonField {
    enum class Kind : std::uint8_t { Text, Number, Boolean, Null, Empty };

    QString name; ///< Such as `lines[2].sku`. No other place in the object has the same.
    QString text; ///< A number is as it was written, and an empty list or object is its brackets.
    Kind kind = Kind::Text;
    QString key; ///< The object's own that it stands under.
    bool isFlat = true; ///< It is that key's value, or an item of a list that is.

    bool operator==(const JsonField&) const = default;
};
using JsonFields = std::vector<JsonField>;

constexpr qint64 kMaxFieldsBytes = 4 * kMiB;

/// In the order written. Fails unless the bytes are one object that every program would read alike. No error
/// quotes them.
Result<JsonFields> fieldsOfJson(QByteArrayView json);

/// Null if there is none of that name.
const JsonField* fieldNamed(const JsonFields& fields, const QString& name);

/// Whether a web form could hold them all.
bool fitInForm(const JsonFields& fields);

} // namespace countersign
