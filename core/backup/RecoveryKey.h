#pragma once

#include "crypto/Keys.h"
#include "platform/Home.h"

namespace countersign {

/// The key that opens a home's backups when no operator's is at hand. The home has it, and the operator keeps
/// a copy somewhere else.
namespace recovery_key {

constexpr const char* kFileInHome = "recovery.key";

/// The whole of a file that holds it, with a word on what it is for.
QByteArray toText(const SigningKey& key);
/// From any text that has it, however that was wrapped or retyped.
Result<SigningKey> fromText(const QString& text);
Result<SigningKey> fromFile(const QString& path);

} // namespace recovery_key

} // namespace countersign
