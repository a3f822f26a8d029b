#pragma once

#include "api/Request.h"
#include "base/Ids.h"
#include "base/Limits.h"

#include <map>

namespace countersign {

// What a reviewer has made of a file's rows so far. Marks are that person's alone, and bind nobody.

enum class RowChoice : std::uint8_t { Undecided, Accepted, Queried, Skipped };

constexpr auto namesOf(RowChoice)
{
    return std::array{"undecided", "accepted", "queried", "skipped"};
}

struct MarkedRow {
    qint64 table = 0; ///< From 0.
    qint64 row = 0; ///< Likewise, under the header.
    qint64 number = 0; ///< As a preview shows it.
    RowChoice choice = RowChoice::Undecided;
    QString note; ///< Only of a query, which may do without.

    bool operator==(const MarkedRow&) const = default;
};
DESCRIBE(MarkedRow, table, row, number, choice, note)

using MarkedRows = std::vector<MarkedRow>;

/// One person's marks on one file.
class MarkSheet {
public:
    /// As many as a change set can take.
    static constexpr qint64 kMaxMarks = kMaxChangedRows;

    explicit MarkSheet(const MarkedRows& marks = {});

    /// An undecided row loses its mark. Nothing changes unless a return could still carry every query.
    Result<> apply(const MarkedRows& changes);

    /// Null for a row that is undecided.
    const MarkedRow* find(qint64 table, qint64 row) const;
    /// In the file's order.
    MarkedRows rows(std::optional<RowChoice> choice = {}) const;

private:
    std::map<std::pair<qint64, qint64>, MarkedRow> m_marks;
};

struct MarkList {
    MarkedRows marks;
};
DESCRIBE(MarkList, marks)

struct ListMarks {
    static constexpr const char* kName = "marks.list";
    using Reply = MarkList;

    ArtifactId id;
};
DESCRIBE(ListMarks, id)

/// Other rows keep their marks.
struct SetMarks {
    static constexpr const char* kName = "marks.set";
    using Reply = Nothing;

    ArtifactId id;
    MarkedRows marks;
};
DESCRIBE(SetMarks, id, marks)

} // namespace countersign
