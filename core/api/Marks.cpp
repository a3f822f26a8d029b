#include "api/Marks.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "decision/Statement.h"

#include <algorithm>

namespace countersign {

MarkSheet::MarkSheet(const MarkedRows& marks)
{
    for (const MarkedRow& mark : marks)
        m_marks[{mark.table, mark.row}] = mark;
}

Result<> MarkSheet::apply(const MarkedRows& changes)
{
    auto marks = m_marks;
    for (const MarkedRow& change : changes) {
        if (change.choice != RowChoice::Queried && !change.note.isEmpty())
            return fail(ErrorCode::Usage, Tr::tr("Only a query can have a note."));
        if (change.note.size() > RowComment::kMaxChars)
            return fail(ErrorCode::Usage,
                        Tr::tr("A note can have %1 characters at most.").arg(RowComment::kMaxChars));
        if (change.choice == RowChoice::Undecided)
            marks.erase({change.table, change.row});
        else
            marks[{change.table, change.row}] = change;
    }
    if (std::ssize(marks) > kMaxMarks)
        return fail(ErrorCode::Usage,
                    Tr::tr("At most %1 of a file can be marked.").arg(counted(kMaxMarks, "row")));
    const auto isQuery = [](const auto& each) { return each.second.choice == RowChoice::Queried; };
    if (std::ranges::count_if(marks, isQuery) > RowComment::kMaxCount)
        return fail(ErrorCode::Usage,
                    Tr::tr("A return can query %1 at most. Say what the others have in common in its reason.")
                        .arg(counted(RowComment::kMaxCount, "row")));
    m_marks = std::move(marks);
    return {};
}

const MarkedRow* MarkSheet::find(qint64 table, qint64 row) const
{
    const auto found = m_marks.find({table, row});
    return found == m_marks.end() ? nullptr : &found->second;
}

MarkedRows MarkSheet::rows(std::optional<RowChoice> choice) const
{
    MarkedRows found;
    for (const auto& [place, mark] : m_marks) {
        if (!choice || mark.choice == *choice)
            found.push_back(mark);
    }
    return found;
}

} // namespace countersign
