#pragma once

#include <QByteArray>

namespace countersign {

/// A form is kept as the body that a browser would have sent. If that is multipart, its first line has the
/// boundary. Otherwise it is URL-encoded, and this is empty. The inspector and the sender both go by this.
inline QByteArray boundaryOfForm(const QByteArray& start)
{
    constexpr qsizetype kLongestBoundary = 70;
    const qsizetype end = start.indexOf("\r\n");
    const QByteArray boundary = start.startsWith("--") && end > 2 ? start.mid(2, end - 2) : QByteArray();
    return boundary.size() <= kLongestBoundary && boundary.toPercentEncoding("+") == boundary ? boundary
                                                                                              : QByteArray();
}

} // namespace countersign
