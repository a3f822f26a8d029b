#pragma once

#include "base/Codec.h"
#include "policy/Section.h"

namespace countersign {

/// How a file becomes a request's body.
enum class BodyEncoding : std::uint8_t { File, Form, Multipart };
constexpr auto namesOf(BodyEncoding)
{
    return std::array{"file", "form", "multipart"};
}

/// How a receiver says that it has taken something. With none of these, any 2xx that reports no failure does.
struct SuccessRule {
    std::vector<qint64> statuses;
    QString text; ///< That the reply must hold.
    QMap<QString, QString> fields; ///< That a JSON reply must have.

    bool operator==(const SuccessRule&) const = default;
};
DESCRIBE(SuccessRule, statuses, text, fields)

/// The keys of an effect that shape a web request, and say how to take its answer.
struct WebTerms {
    QString method = "POST";
    QMap<QString, QString> headers;
    QString secretHeader; ///< Carries the secret as it stands. With none, it is a bearer token.
    BodyEncoding body = BodyEncoding::File;
    QString fileField;
    QMap<QString, QString> fields; ///< Added to each form.
    SuccessRule success;
    QString verify;

    /// Those that mean nothing for another kind of destination.
    static const QStringList& ownKeys();
    static WebTerms read(const Section& section);

    /// Whether a file of this type is sent as the fields that it holds, and not as its bytes.
    bool sendsFieldsOf(const QString& mediaType) const;
    /// The fields of a reply that `verify` names.
    QStringList wantedOfReply() const;
    /// Where a file can be read back. Empty if nowhere, or if the reply lacked what that address needs.
    QString verifyAddress(const QString& fileName, const QString& sha256,
                          const QMap<QString, QString>& ofReply) const;

    bool operator==(const WebTerms&) const = default;
};
DESCRIBE(WebTerms, method, headers, secretHeader, body, fileField, fields, success, verify)

} // namespace countersign
