#include "inspect/text/Outgoing.h"

#include "inspect/text/Mail.h"

#include <QRegularExpression>

namespace countersign {
namespace {

struct RawHeader {
    QByteArray name; ///< In lower case.
    QByteArray whole;

    std::optional<QStringList> addresses() const
    {
        return addressesIn(whole.mid(whole.indexOf(':') + 1).replace("\r\n", ""));
    }
};

/// Of a mail whose lines end in CRLF. They are all that comes before the first blank line.
std::vector<RawHeader> rawHeadersOf(const QByteArray& bytes)
{
    std::vector<RawHeader> headers;
    for (qsizetype start = 0, end = 0; (end = bytes.indexOf("\r\n", start)) > start; start = end + 2) {
        const QByteArray line = bytes.sliced(start, end + 2 - start);
        if (headers.empty() || (line.front() != ' ' && line.front() != '\t'))
            headers.push_back({line.left(line.indexOf(':')).trimmed().toLower()});
        headers.back().whole += line;
    }
    return headers;
}

/// A lone CR or LF lets one server see the end of a message where the next does not.
QByteArray withEndsInOrder(QByteArray bytes)
{
    bytes.replace("\r\n", "\n").replace('\r', '\n').replace("\n", "\r\n");
    return bytes.endsWith("\r\n") ? bytes : bytes + "\r\n";
}

bool hasBinaryPart(const QByteArray& bytes)
{
    static const QRegularExpression header(R"(^content-transfer-encoding:\s*binary)",
                                           QRegularExpression::CaseInsensitiveOption
                                               | QRegularExpression::MultilineOption);
    return QString::fromLatin1(bytes).contains(header);
}

/// Of a mail whose lines end in CRLF. RFC 5321 lets a server refuse it, and some break the line instead.
bool hasOverlongLine(const QByteArray& bytes)
{
    constexpr qsizetype kLongestLineBytes = 998;
    for (qsizetype start = 0, end = 0; (end = bytes.indexOf('\r', start)) >= 0; start = end + 2) {
        if (end - start > kLongestLineBytes)
            return true;
    }
    return false;
}

} // namespace

Result<OutgoingMail> OutgoingMail::of(QByteArray saved)
{
    if (saved.startsWith("\xEF\xBB\xBF"))
        saved.remove(0, 3);
    if (saved.contains('\0') || hasBinaryPart(saved))
        return damaged("It has bytes whose line ends cannot be changed.");
    saved = withEndsInOrder(saved);

    OutgoingMail mail;
    qsizetype read = 0;
    for (const RawHeader& header : rawHeadersOf(saved)) {
        if (header.name == "bcc") {
            const auto addresses = header.addresses();
            if (!addresses)
                return damaged("Its Bcc cannot be read.");
            mail.blindCopies += *addresses;
        } else if (read > 0 || !header.whole.startsWith("From ")) {
            mail.bytes += header.whole;
        }
        read += header.whole.size();
    }
    mail.bytes += saved.sliced(read);
    return mail;
}

MailEnvelope envelopeOfMail(const QByteArray& bytes)
{
    MailEnvelope envelope;
    const QByteArray inOrder = withEndsInOrder(bytes);
    if (inOrder != bytes || bytes.startsWith("From "))
        envelope.fault = hasBinaryPart(bytes) ? "A part of it is binary. Encode that as base64."
                                              : "Its lines do not all end as mail's must. Submit it again.";
    else if (hasOverlongLine(bytes))
        envelope.fault = "A line of it is over 998 bytes. Break it, or encode that part as base64.";
    for (const RawHeader& header : rawHeadersOf(inOrder)) {
        const bool isSender = header.name == "from" || header.name == "sender";
        if (header.name == "bcc" || header.name.startsWith("resent-"))
            envelope.fault
                = header.name == "bcc"
                      ? "Its Bcc could not be taken out. Write that as a list of addresses, with commas."
                      : "It has Resent headers, which name other senders and recipients.";
        if (!isSender && header.name != "to" && header.name != "cc")
            continue;
        if (const auto addresses = header.addresses())
            (isSender ? envelope.senders : envelope.recipients) += *addresses;
        else
            envelope.fault = "Its From, To or Cc is not a list of addresses with commas between them.";
    }
    return envelope;
}

} // namespace countersign
