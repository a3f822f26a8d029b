#pragma once

#include "policy/Policy.h"

namespace countersign {

constexpr qsizetype kMaxTitleChars = 120;

/// Untrusted text as a title: on one line, and cut short with an ellipsis if it is too long.
QString asTitle(const QString& text);

/// For a task that has no title of its own: the first sentence of its policy's purpose.
QString usualTitle(const Policy& policy);

/// The first of these that says anything, or else the usual one.
QString titleFrom(const QStringList& choices, const Policy& policy);

} // namespace countersign
