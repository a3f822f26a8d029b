#pragma once

#include "findings/Finding.h"

#include <QMap>

namespace countersign {

using Rows = std::vector<QStringList>;

/// The outline of a table. Its rows are fetched a page at a time.
struct Table {
    QString name;
    bool isText = false; ///< Plain text, shown as one column of lines.
    bool isHidden = false;
    Rows aboveHeader;
    QStringList columns;
    qint64 width = 0; ///< The longest record, which may be longer than the header.
    qint64 rowCount = 0;
    std::vector<qint64> hiddenColumns;

    QJsonObject toJson() const;
    static Table fromJson(const QJsonObject& json);
};

struct PageRequest {
    qint64 first = 0;
    qint64 count = 0;
    qint64 table = 0;

    QJsonObject toJson() const { return {{"first", first}, {"count", count}, {"table", table}}; }
    static PageRequest fromJson(const QJsonObject& json);
};

/// What a sheet's row has besides its values.
struct RowNote {
    qint64 number = 0;
    bool isHidden = false;
    QMap<int, QString> cells; ///< Remarks by column, such as the formula behind a value.
    QList<int> unseen; ///< The columns whose values a spreadsheet would not show.

    QJsonObject toJson() const;
    static RowNote fromJson(const QJsonObject& json);
};

struct Page {
    Rows rows;
    std::vector<RowNote> notes; ///< One for each row of a sheet. Other files have none.

    /// Asks for one page after another, until it has all that was requested or the table ends.
    static Result<Page> collect(PageRequest request,
                                const std::function<Result<Page>(const PageRequest&)>& fetch);
    QJsonObject toJson() const;
    static Page fromJson(const QJsonObject& json);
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
