#include "delivery/WebBody.h"

#include "base/JsonFields.h"
#include "findings/MediaTypes.h"
#include "findings/WebForm.h"

namespace countersign {
namespace {

using FormFields = QList<std::pair<QString, QString>>;
constexpr const char* kUrlEncodedType = "application/x-www-form-urlencoded";
constexpr const char* kMultipartType = "multipart/form-data; boundary=";

Result<FormFields> formFieldsIn(const File& file, const WebTerms& terms)
{
    const JsonFields found = TRY(fieldsOfJson(TRY(file.readAt(0, kMaxFieldsBytes + 1))));
    if (!fitInForm(found))
        return fail(ErrorCode::InputInvalid, "A form's fields cannot hold objects.");
    FormFields fields;
    for (const JsonField& field : found) {
        if (terms.fields.contains(field.key))
            return fail(ErrorCode::InputInvalid, "It has a field that the policy fixes.");
        if (field.kind != JsonField::Kind::Empty)
            fields.emplace_back(field.key, field.kind == JsonField::Kind::Null ? QString() : field.text);
    }
    return fields;
}

/// As browsers escape them.
QByteArray quotedInPart(const QString& name)
{
    return '"'
           + name.toUtf8().replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A").replace('\\', "%5C")
           + '"';
}

QByteArray openingOfPart(const QByteArray& boundary, const QString& name)
{
    return "--" + boundary + "\r\nContent-Disposition: form-data; name=" + quotedInPart(name);
}

Result<Digest> digestOfBody(const HttpBody& body)
{
    Hasher hasher;
    for (qint64 done = 0; done < body.size();) {
        const QByteArray piece = TRY(body.readAt(done, kChunkBytes));
        if (piece.isEmpty())
            return fail(ErrorCode::Storage, "The stored file could not be read to its end.");
        hasher.add(piece);
        done += piece.size();
    }
    return hasher.finish();
}

} // namespace

QByteArray urlEncoded(const FormFields& fields)
{
    QByteArrayList pairs;
    for (const auto& [name, value] : fields)
        pairs << name.toUtf8().toPercentEncoding() + '=' + value.toUtf8().toPercentEncoding();
    return pairs.join('&');
}

Result<WebBody> WebBody::of(const File& file, const DeliveryRequest& request)
{
    const WebTerms& terms = request.effect.web;
    const QByteArray ownType = request.mediaType.toLatin1().toPercentEncoding("/+");
    if (request.mediaType == kWebForm) {
        const QByteArray boundary = boundaryOfForm(TRY(file.readAt(0, kKiB)));
        return WebBody{{&file},
                       boundary.isEmpty() ? QByteArray(kUrlEncodedType) : kMultipartType + boundary,
                       request.digest};
    }
    if (terms.body == BodyEncoding::File)
        return WebBody{{&file}, ownType, request.digest};

    const bool sendsFields = terms.sendsFieldsOf(request.mediaType);
    FormFields fields(terms.fields.keyValueBegin(), terms.fields.keyValueEnd());
    if (sendsFields)
        fields += TRY(formFieldsIn(file, terms));
    WebBody body{{.before = urlEncoded(fields)}, kUrlEncodedType};
    if (terms.body == BodyEncoding::Multipart) {
        // No file can hold its own digest.
        const QByteArray boundary = request.digest.hex().toLatin1();
        body = {{.after = "--" + boundary + "--\r\n"}, kMultipartType + boundary};
        for (const auto& [name, value] : std::as_const(fields))
            body.content.before += openingOfPart(boundary, name) + "\r\n\r\n" + value.toUtf8() + "\r\n";
        if (!sendsFields) {
            body.content.before
                += openingOfPart(boundary, terms.fileField.isEmpty() ? "file" : terms.fileField)
                   + "; filename=" + quotedInPart(request.name) + "\r\nContent-Type: " + ownType + "\r\n\r\n";
            body.content.file = &file;
            body.content.after.prepend("\r\n");
        }
    }
    body.digest = TRY(digestOfBody(body.content));
    return body;
}

} // namespace countersign
