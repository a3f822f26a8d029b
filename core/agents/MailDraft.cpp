#include "agents/MailDraft.h"

#include "agents/FileContent.h"
#include "base/Digest.h"
#include "base/Ids.h"
#include "findings/MediaTypes.h"
#include "policy/FileKinds.h"
#include "policy/MailTerms.h"

#include <QRegularExpression>

namespace countersign {

namespace {

constexpr qsizetype kLongestSubject = 900; // A line of mail can have 998 characters.
constexpr qsizetype kEncodedLineChars = 76;
constexpr qsizetype kEncodedWordBytes = 39; // With its marks and "Subject: ", that fits in such a line.

QByteArray headerLine(const QByteArray& name, const QByteArray& value)
{
    return value.isEmpty() ? QByteArray() : name + ": " + value + "\r\n";
}

Result<QByteArray> addressHeader(const QByteArray& name, const QStringList& addresses)
{
    for (const QString& address : addresses) {
        if (!isPlainMailAddress(address))
            return fail(ErrorCode::Usage,
                        QString("\"%1\" is not an address such as buying@acme.example. Give each by itself, "
                                "with no name.")
                            .arg(address.left(80)));
    }
    return headerLine(name, addresses.join(",\r\n ").toLatin1());
}

/// RFC 2047. No character is parted between two words.
QByteArray inEncodedWords(const QString& text)
{
    QByteArrayList words{QByteArray()};
    for (const char32_t character : text.toUcs4()) {
        const QByteArray bytes = QString::fromUcs4(&character, 1).toUtf8();
        if (words.back().size() + bytes.size() > kEncodedWordBytes)
            words.emplace_back();
        words.back() += bytes;
    }
    for (QByteArray& word : words)
        word = "=?utf-8?B?" + word.toBase64() + "?=";
    return words.join("\r\n ");
}

Result<QByteArray> subjectHeader(const QString& subject)
{
    static const QRegularExpression breaking(R"([\p{Cc}\p{Zl}\p{Zp}])");
    static const QRegularExpression needsEncoding(R"([^ -~]|=\?)");
    if (subject.contains(breaking) || subject.size() > kLongestSubject)
        return fail(ErrorCode::Usage,
                    QString("A subject is one line, of %1 characters at most.").arg(kLongestSubject));
    return headerLine("Subject",
                      subject.contains(needsEncoding) ? inEncodedWords(subject) : subject.toLatin1());
}

/// The last header of a part, and its body.
QByteArray inBase64Lines(const QByteArray& bytes)
{
    const QByteArray encoded = bytes.toBase64();
    QByteArray part = headerLine("Content-Transfer-Encoding", "base64") + "\r\n";
    for (qsizetype start = 0; start < encoded.size(); start += kEncodedLineChars)
        part += encoded.mid(start, kEncodedLineChars) + "\r\n";
    return part;
}

QByteArray partOfText(QString text)
{
    static const QRegularExpression lineEnd(R"(\r\n?|\n)");
    static const QRegularExpression needsEncoding(R"([^\t\r\n -~]|(?<![^\n])[^\r\n]{999})");
    text.replace(lineEnd, "\r\n");
    if (!text.endsWith("\r\n"))
        text += "\r\n";
    return headerLine("Content-Type", "text/plain; charset=utf-8")
           + (text.contains(needsEncoding) ? inBase64Lines(text.toUtf8()) : "\r\n" + text.toLatin1());
}

Result<QByteArray> partOfAttachment(const MailDraft::Attachment& attachment)
{
    static const QRegularExpression quotable(R"(\A[\w .,()+-]+\z)");
    if (!isPlainFileName(attachment.name))
        return fail(ErrorCode::Usage, "An attachment's name must be a file's, with no folder.");
    // A mail within a mail may not be in base64, so it goes as any other bytes.
    const FileKind* kind = fileKindOfName(attachment.name);
    QString type = kind && kind->type != kMail ? kind->type : kOctetStream;
    if (type.startsWith("text/") && plainTextOf(attachment.content)) // Or a reader must take it for ASCII.
        type += "; charset=utf-8";
    const QByteArray name = attachment.name.toUtf8();
    return headerLine("Content-Type", type.toLatin1())
           + headerLine("Content-Disposition",
                        attachment.name.contains(quotable)
                            ? "attachment; filename=\"" + name + '"'
                            : "attachment; filename*=utf-8''" + name.toPercentEncoding())
           + inBase64Lines(attachment.content);
}

QByteArray markOfContent(const QByteArray& bytes)
{
    constexpr qsizetype kMarkBytes = 16;
    return Digest::of(bytes).bytes().first(kMarkBytes).toHex();
}

/// The last headers of a mail, and its body.
Result<QByteArray> contentOfDraft(const MailDraft& draft)
{
    QByteArrayList parts{partOfText(draft.text)};
    if (draft.attachments.empty())
        return parts.front();
    for (const MailDraft::Attachment& attachment : draft.attachments)
        parts << TRY(partOfAttachment(attachment));
    const QByteArray boundary = "part_" + markOfContent(parts.join()); // No part can hold its own digest.
    const QByteArray delimiter = "\r\n--" + boundary;
    return headerLine("Content-Type", "multipart/mixed; boundary=\"" + boundary + '"') + delimiter + "\r\n"
           + parts.join(delimiter + "\r\n") + delimiter + "--\r\n";
}

} // namespace

Result<QByteArray> MailDraft::toMime() const
{
    QByteArray named;
    for (const auto& [name, addresses] : {std::pair("From", QStringList(sender)), {"To", to}, {"Cc", cc}})
        named += TRY(addressHeader(name, addresses));
    const QByteArray blind = TRY(addressHeader("Bcc", bcc));
    const QByteArray title = TRY(subjectHeader(subject.trimmed()));
    const QByteArray content = TRY(contentOfDraft(*this));
    // Without the Bcc, or a recipient could test a guess at it.
    const QByteArray id
        = "<mail_" + markOfContent(named + title + content) + '@' + sender.section('@', 1).toLatin1() + '>';
    return named + blind + title + headerLine("Message-ID", id) + headerLine("MIME-Version", "1.0") + content;
}

} // namespace countersign
