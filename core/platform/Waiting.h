#pragma once

#include "base/Time.h"
#include "platform/File.h"

#include <stop_token>

namespace countersign {

/// Blocks until a socket can be read, or if `hasUnsent`, written; or until asked to stop, or time is up.
void awaitSocket(qintptr socket, bool hasUnsent, const std::stop_token& stop, Duration longest);

/// A peer that has vanished, or takes nothing, is noticed within about a minute.
void watchForVanishedPeer(qintptr tcpSocket);
/// The peer reads an end of file, and can still write.
void endSending(qintptr socket);

enum class LockKind : std::uint8_t { Shared, Exclusive };
/// It is held for as long as the file stays open.
[[nodiscard]] bool tryLock(const File& file, LockKind kind);

} // namespace countersign
