#pragma once

#include "inspect/ReaderContext.h"

#include <QSet>

namespace countersign {

/// A message, with every encoding undone.
struct Mail {
    struct Header {
        QString name;
        QString value;
    };

    struct Part {
        enum class Role : std::uint8_t {
            Body,
            Alternative, ///< Another form of the body, for programs that cannot show the best.
            Resource, ///< There for the body to show, as a picture is.
            Attachment
        };

        Role role = Role::Attachment;
        QString mediaType; ///< As the message claims.
        QString name;
        QString contentId;
        QByteArray bytes; ///< UTF-8, for a body or an alternative, which is plain text or HTML.
        QString field; ///< In a web form.
        int choice = 0; ///< Which set of alternatives it is in, from 1, if it is in one.

        bool isText() const { return role == Role::Body || role == Role::Alternative; }
    };

    std::vector<Header> headers;
    std::vector<Header> headersOfParts;
    std::vector<Part> parts;
    /// What stands before, between or after the parts, where no mail program looks.
    QByteArrayList strays;
    MailEnvelope envelope;
    QSet<QString> shownIds; ///< The parts that an HTML body names.

    /// Fails for a message that mail programs could take in different ways.
    static Result<Mail> parse(const Source& file);

    bool shows(const Part& part) const
    {
        return !part.contentId.isEmpty() && shownIds.contains(part.contentId);
    }
};

/// Those that a mail program shows above the body.
bool isShownHeader(const QString& name);

Result<> readMail(ReaderContext& context);

/// The fields of a message whose body is `multipart/form-data`. Fails if it has anything besides.
Result<std::vector<Mail::Part>> partsOfFormData(const Source& file);

/// The mailboxes in one header's value, with their domains in ASCII. None if programs could differ on them.
std::optional<QStringList> addressesIn(const QByteArray& value);

} // namespace countersign
