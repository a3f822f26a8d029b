#pragma once

#include "base/Result.h"

#include <QByteArray>

#include <stop_token>

/// The desktop's keyring, through QtKeychain. These block, and may be called on any thread as long as the
/// main thread's event loop is running or is the caller.
namespace countersign::keychain {

Result<> write(const QString& entry, const QByteArray& secret, const std::stop_token& stop);
Result<QByteArray> read(const QString& entry, const std::stop_token& stop);
Result<> remove(const QString& entry, const std::stop_token& stop);

} // namespace countersign::keychain
