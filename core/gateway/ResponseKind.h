#pragma once

#include "gateway/Messages.h"

namespace countersign {

/// Which of a task's cells is asking. The executor knows this by the stream, not from the cell's word.
enum class UserAgent : std::uint8_t { Code, Browser };

/// Tells pages, their subresources and plain data from downloads. Both what the server calls a response and
/// its bytes must say so, or it is a download. Nothing is decoded.
class ResponseKind {
public:
    void add(QByteArrayView bytes);

    bool isDownload(const Headers& headers, UserAgent userAgent) const;
    bool isText() const;

private:
    QByteArray m_start;
    bool m_hasNul = false;
};

/// What a response would be saved as: a plain file name, with an extension where its type has a usual one.
QString fileNameOf(const Url& url, const Headers& headers);

} // namespace countersign
