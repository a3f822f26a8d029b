#include "secrets/SecretForms.h"

#include "base/Json.h"
#include "secrets/SecretParts.h"

#include <QStringEncoder>

namespace countersign {

namespace {

/// In base64 a secret reads differently at each of three offsets, and its ends mix with what stands beside
/// it.
QByteArrayList base64FormsOf(const QByteArray& secret)
{
    QByteArrayList forms;
    for (qsizetype before = 0; before < 3; ++before) {
        const QByteArray padded = QByteArray(before, '\0') + secret;
        const qsizetype first = (before * 8 + 5) / 6;
        for (const auto alphabet : {QByteArray::Base64Encoding, QByteArray::Base64UrlEncoding})
            forms.append(padded.toBase64(alphabet).sliced(first, padded.size() * 8 / 6 - first));
    }
    return forms;
}

QByteArrayList jsonFormsOf(const QString& secret)
{
    const QByteArray plain = compactJson({{"", secret}}).chopped(2).sliced(QByteArrayView(R"({"":")").size());
    QByteArray ascii;
    for (const QChar c : QString::fromUtf8(plain))
        ascii += c.unicode() < 0x80 ? QByteArray(1, c.toLatin1())
                                    : "\\u" + QByteArray::number(c.unicode(), 16).rightJustified(4, '0');
    return {plain, ascii, QByteArray(ascii).replace("/", "\\/")};
}

QByteArrayList formsOfPart(const QByteArray& secret)
{
    const QString text = QString::fromUtf8(secret);
    QByteArrayList forms{secret,
                         secret.toHex(),
                         secret.toHex().toUpper(),
                         secret.toPercentEncoding(),
                         secret.toPercentEncoding("/"),
                         secret.toPercentEncoding(" ").replace(' ', '+'),
                         QStringEncoder(QStringConverter::Utf16LE)(text)};
    for (const char* apostrophe : {"'", "&#39;", "&#039;", "&#x27;"})
        forms.append(text.toHtmlEscaped().replace('\'', apostrophe).toUtf8());
    return forms + jsonFormsOf(text) + base64FormsOf(secret);
}

} // namespace

QByteArrayList formsOfSecret(const QByteArray& secret)
{
    QByteArrayList forms;
    for (const QByteArray& part : partsOfSecret(secret))
        forms += formsOfPart(part);
    std::ranges::sort(forms);
    forms.erase(std::ranges::unique(forms).begin(), forms.end());
    return forms;
}

} // namespace countersign
