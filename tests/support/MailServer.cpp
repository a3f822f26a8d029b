#include "support/MailServer.h"

#include "base/Json.h"

namespace countersign::test {

MailServer::MailServer(Security security)
    : Service("mail_server.py", security == Security::Plain      ? "plain"
                                : security == Security::StartTls ? "starttls"
                                                                 : "smtps")
    , m_security(security)
{
}

QString MailServer::sections(const QString& more) const
{
    return QString("[artifacts.letter]\nfile = '*.eml'\n[effects.mail]\nartifacts = ['letter']\nto = '%1'\n"
                   "sender = '%2'\nrecipients = ['*@acme.example']\n%3%4\n")
        .arg(url(), kSender, m_security == Security::Plain ? "" : "secret = 'mail'\n", more);
}

std::vector<MailServer::Received> MailServer::received() const
{
    std::vector<Received> all;
    for (const QJsonObject& mail : records("received"))
        all.push_back({mail["from"].toString(), stringsOf(mail["to"]),
                       QByteArray::fromBase64(mail["bytes"].toString().toLatin1()), mail["tls"].toBool(),
                       mail["login"].toBool()});
    return all;
}

QByteArray Letter::bytes() const
{
    const QByteArray head = QByteArray("From: ") + MailServer::kSender + '\n' + headers
                            + "Date: Mon, 3 Jun 2024 09:00:00 +0000\nSubject: Prices\nMIME-Version: 1.0\n";
    const QByteArray body = "Content-Type: text/plain; charset=utf-8\n\n" + text;
    if (attachedName.isEmpty())
        return head + body;
    constexpr qsizetype kBytesPerLine = 57;
    QByteArray encoded;
    for (qsizetype at = 0; at < attached.size(); at += kBytesPerLine)
        encoded += attached.mid(at, kBytesPerLine).toBase64() + '\n';
    return head + "Content-Type: multipart/mixed; boundary=part\n\n--part\n" + body
           + "\n--part\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n"
             "Content-Disposition: attachment; filename=\""
           + attachedName + "\"\n\n" + encoded + "--part--\n";
}

} // namespace countersign::test
