#pragma once

#include "base/Result.h"

#include <QStringList>

#include <vector>

namespace countersign {

/// A mail as an agent dictates it.
struct MailDraft {
    struct Attachment {
        QString name;
        QByteArray content;
    };

    QString sender;
    QStringList to;
    QStringList cc;
    QStringList bcc;
    QString subject;
    QString text;
    std::vector<Attachment> attachments;

    /// As an .eml file, all in ASCII. Refuses whatever could begin a header of its own.
    /// The same draft gives the same bytes, so that a repeat is known for one. The server adds the Date, as
    /// RFC 6409 lets it.
    Result<QByteArray> toMime() const;
};

} // namespace countersign
