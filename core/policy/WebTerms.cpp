#include "policy/WebTerms.h"

#include "address/Url.h"
#include "base/Tr.h"
#include "findings/MediaTypes.h"

#include <QRegularExpression>
#include <QUrl>

namespace countersign {
namespace {

const QRegularExpression& placeholderForm()
{
    static const QRegularExpression form(R"(\{(sha256|name|reply\.([^{}]+))\})");
    return form;
}

bool isUsableHeaderName(const QString& name)
{
    static const QRegularExpression form(
        R"(\A(?!(host|connection|expect|te|upgrade|transfer-encoding|content-(length|encoding|digest)|proxy-.*)\z)[a-z0-9_-]+\z)",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(form);
}

void readFixedHeaders(const Section& section, WebTerms& terms)
{
    static const QRegularExpression printable(R"(\A[!-~]([ -~]*[!-~])?\z)");
    const Section table = section.section("headers");
    terms.headers = section.valuesByKey("headers");
    terms.secretHeader = section.text("secret_header");
    for (auto header = terms.headers.cbegin(); header != terms.headers.cend(); ++header) {
        const QString& name = header.key();
        if (!isUsableHeaderName(name))
            table.complain(name, Tr::tr("is not a header that a policy can set."));
        else if (QStringList{"authorization", "cookie", terms.secretHeader}.contains(name,
                                                                                     Qt::CaseInsensitive))
            table.complain(name, Tr::tr("would be seen by all who read the policy. Name a secret instead."));
        else if (!header->contains(printable))
            table.complain(name, Tr::tr("must be ASCII text on one line."));
    }
    if (section.has("secret_header") && !isUsableHeaderName(terms.secretHeader))
        section.complain("secret_header", Tr::tr("must be the name of a header, such as X-Api-Key."));
    else if (section.has("secret_header") && !section.has("secret"))
        section.complain("secret_header", Tr::tr("needs a secret to carry."));
}

SuccessRule readSuccess(const Section& section)
{
    SuccessRule rule;
    for (const QString& written : section.values("success_status")) {
        rule.statuses.push_back(written.toLongLong());
        if (rule.statuses.back() < 200 || rule.statuses.back() > 399)
            section.complain("success_status", Tr::tr("must list statuses from 200 to 399."));
    }
    if (section.hasSection("success"))
        rule.fields = section.valuesByKey("success");
    else
        rule.text = section.text("success");
    return rule;
}

/// Neither a file's name nor a reply may choose which site is sent the secret.
void checkVerify(const Section& section, const WebTerms& terms)
{
    const auto originWith = [&](const QString& value) {
        QMap<QString, QString> ofReply;
        for (const QString& field : terms.wantedOfReply())
            ofReply[field] = value;
        return Url::parse(terms.verifyAddress("name", "digest", ofReply))
            .map(&Url::origin)
            .value_or(QString());
    };
    if (terms.verify.isEmpty())
        return;
    if (originWith("1").isEmpty())
        section.complain("verify",
                         Tr::tr("must be a web address, in which {sha256}, {name} and {reply.FIELD} are "
                                "filled in."));
    else if (originWith("1") != originWith("2"))
        section.complain("verify", Tr::tr("can take only its path or query from the reply."));
}

} // namespace

const QStringList& WebTerms::ownKeys()
{
    static const QStringList keys{"headers", "secret_header", "body",          "file_field",
                                  "fields",  "success",       "success_status"};
    return keys;
}

WebTerms WebTerms::read(const Section& section)
{
    WebTerms terms;
    terms.method = section.textsAmong("method", {"POST", "PUT", "PATCH"}).value(0, terms.method);
    readFixedHeaders(section, terms);
    terms.body = section.choice("body", terms.body);
    terms.fileField = section.text("file_field");
    terms.fields = section.valuesByKey("fields");
    terms.success = readSuccess(section);
    terms.verify = section.text("verify");
    checkVerify(section, terms);
    if (section.has("file_field") && terms.body != BodyEncoding::Multipart)
        section.complain("file_field", Tr::tr(R"(needs body = "multipart".)"));
    if (terms.body == BodyEncoding::File && section.has("fields"))
        section.complain("fields", Tr::tr(R"(needs body = "form" or "multipart".)"));
    if (terms.body != BodyEncoding::File
        && terms.headers.keys().contains("content-type", Qt::CaseInsensitive))
        section.complain("headers", Tr::tr("cannot set Content-Type, which follows from body."));
    return terms;
}

bool WebTerms::sendsFieldsOf(const QString& mediaType) const
{
    return mediaType != kWebForm
           && (body == BodyEncoding::Form
               || (body == BodyEncoding::Multipart && fileField.isEmpty() && mediaType == kJson));
}

QStringList WebTerms::wantedOfReply() const
{
    QStringList names;
    for (const QRegularExpressionMatch& match : placeholderForm().globalMatch(verify)) {
        if (match.hasCaptured(2))
            names << match.captured(2);
    }
    return names;
}

QString WebTerms::verifyAddress(const QString& fileName, const QString& sha256,
                                const QMap<QString, QString>& ofReply) const
{
    QString address;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : placeholderForm().globalMatch(verify)) {
        const QString value = match.hasCaptured(2)          ? ofReply.value(match.captured(2))
                              : match.captured(1) == "name" ? fileName
                                                            : sha256;
        // A server may decode a slash, and then follow the dots.
        if (value.isEmpty() || value.split(QRegularExpression(R"([/\\])")).contains("..") || value == ".")
            return {};
        address += verify.sliced(copied, match.capturedStart() - copied) + QUrl::toPercentEncoding(value);
        copied = match.capturedEnd();
    }
    return address + verify.sliced(copied);
}

} // namespace countersign
