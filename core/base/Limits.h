#pragma once

#include <QtGlobal>

namespace countersign {

constexpr qint64 kKiB = 1024;
constexpr qint64 kMiB = 1024 * kKiB;
constexpr qint64 kGiB = 1024 * kMiB;

constexpr qint64 kMaxFrameBytes = 16 * kMiB;
constexpr qint64 kChunkBytes = kMiB; ///< The unit in which files are streamed.
constexpr qint64 kMaxPageBytes = kMiB; ///< A page of a list or table ends once it has passed this.
constexpr qint64 kMaxFileBytes = 4 * kGiB;
constexpr qint64 kMaxPolicyBytes = 256 * kKiB;
constexpr qint64 kMaxScriptBytes = kMiB;
constexpr qint64 kMaxEnvelopeBytes = 64 * kKiB;
constexpr qint64 kMaxSecretBytes = 64 * kKiB;
constexpr qint64 kMaxReasonChars = 2000;
constexpr qint64 kMaxChangedRows = 10'000;

} // namespace countersign
