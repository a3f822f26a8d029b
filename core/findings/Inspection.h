#pragma once

#include "findings/Finding.h"

namespace countersign {

using Rows = std::vector<QStringList>;

/// The outline of a table. Its rows are fetched a page at a time.
struct Table {
    QString name;
    bool isText = false; ///< Plain text, shown as one column of lines.
    Rows aboveHeader;
    QStringList columns;
    qint64 width = 0; ///< The longest record, which may be longer than the header.
    qint64 rowCount = 0;

    QJsonObject toJson() const;
    static Table fromJson(const QJsonObject& json);
};

/// What the inspector says of a file. It comes from a cell, so everything in it is untrusted text.
struct Inspection {
    QString mediaType = "application/octet-stream";
    QString savedAs; ///< Encoding and separator, in words.
    QStringList checks; ///< The families of finding codes that were looked for in the whole file.
    Findings findings;
    std::vector<Table> tables;
    QJsonObject index; ///< Lets a later inspector find a row at once. Nobody else reads it.

    QJsonObject toJson() const;
    static Inspection fromJson(const QJsonObject& json);
};

} // namespace countersign
