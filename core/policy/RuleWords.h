#pragma once

#include "policy/EffectRule.h"

namespace countersign {

/// "Every page under supplier.example/catalogue/". What is no rule is given as it is.
QString describeUrlRule(const QString& rule);

/// The rules that someone who pastes this address may mean, with the likeliest first: that page, its folder
/// and its site. An address with a star in it, or a whole rule, means only itself.
Result<QStringList> urlRulesFor(const QString& pasted, const QString& method = "GET");

/// The path of a folder or an SQLite file. Any other address is given whole, since its options matter.
QString placeNamedBy(const EffectRule& effect);

} // namespace countersign
