#pragma once

#include "base/Enum.h"
#include "base/Limits.h"
#include "inspect/Source.h"

#include <optional>

namespace countersign {

enum class Encoding : std::uint8_t { Utf8, Utf16Le, Utf16Be, Windows1252 };
constexpr auto namesOf(Encoding)
{
    return std::array{"UTF-8", "UTF-16LE", "UTF-16BE", "Windows-1252"};
}

/// Text is decoded in blocks on a fixed grid, so that reading can begin at any of them.
constexpr qint64 kBlockBytes = 256 * kKiB;

/// Reads the whole file. There is no encoding if it is not text, and an error if it mixes two.
Result<std::optional<Encoding>> detectEncoding(const Source& source);

/// One block as UTF-8, without any byte-order mark.
Result<QByteArray> decodeBlock(const Source& source, Encoding encoding, qint64 block);

Result<QByteArray> decodeWhole(const Source& source, Encoding encoding);

/// Whether browsers and mail programs take this name for Windows-1252, as senders count on.
bool namesWindows1252(const QString& charset);

/// Whether text that was taken for Windows-1252 reads as a Western language. In another encoding's text, most
/// of what is not ASCII comes in long runs, or as signs in the middle of words.
Result<bool> readsAsWestern(const Source& source);

} // namespace countersign
