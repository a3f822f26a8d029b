#pragma once

#include <QStringList>

#include <vector>

namespace countersign {

/// A kind of file that a policy is likely to accept.
struct FileKind {
    enum class Shape : std::uint8_t {
        Delimited, ///< Text that may be a table, whatever parts its fields.
        Structured, ///< It has a form of its own, and may also be called plain text.
        Sheets,
        Drawn, ///< A document or a picture, which never has columns.
        Other,
    };

    QString type;
    QStringList extensions; ///< The usual one first.
    Shape shape = Shape::Other;

    /// Whether such a file passes where a policy asks for that type.
    bool passesAs(const QString& declaredType) const;
};

/// The most usual first.
const std::vector<FileKind>& fileKinds();
/// Each is null if it is not one of those.
const FileKind* fileKindOfType(const QString& type);
const FileKind* fileKindOfName(const QString& nameOrGlob);

/// "report.xlsx" for "report.csv", and "*.xlsx" for nothing. A name that suits the kind stays as it is.
QString nameForKind(const QString& nameOrGlob, const FileKind& kind);

} // namespace countersign
