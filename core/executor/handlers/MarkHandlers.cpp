#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

Result<ArtifactRecord> fileToMark(const Request& request, const ArtifactId& id)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, id));
    TRY(checkIsReviewer(subject));
    TRY(checkSeesContent(subject));
    return subject.artifact;
}

MarkedRows marksOfCaller(const Request& request, const ArtifactId& id)
{
    const std::vector<MarkRecord> records = request.store().marksOn(id, request.caller.id);
    MarkedRows marks;
    marks.reserve(records.size());
    for (const MarkRecord& record : records)
        marks.push_back({record.sheet, record.place, record.number,
                         intact(fromName<RowChoice>(record.choice)), record.note});
    return marks;
}

} // namespace

Result<MarkList> listMarks(const Request& request, const ListMarks& asked)
{
    return MarkList{marksOfCaller(request, TRY(fileToMark(request, asked.id)).id)};
}

Result<Nothing> setMarks(const Request& request, const SetMarks& asked)
{
    const ArtifactRecord artifact = TRY(fileToMark(request, asked.id));
    const std::vector<Table>& tables = artifact.inspection.tables;
    if (std::ssize(asked.marks) > 2 * MarkSheet::kMaxMarks)
        return fail(ErrorCode::Usage, "That is too many rows to mark at once.");
    for (const MarkedRow& mark : asked.marks) {
        if (mark.table < 0 || mark.table >= std::ssize(tables) || mark.row < 0
            || mark.row >= tables[mark.table].rowCount)
            return fail(ErrorCode::Usage, "The file has no such row.");
    }
    TRY(MarkSheet(marksOfCaller(request, artifact.id)).apply(asked.marks));
    if (asked.marks.empty())
        return Nothing();
    // The entry names no file, since its requester may read its story and is not to know of marks.
    request.store().commit(
        {"marks.kept", artifact.tenant, request.caller.name, {}}, [&](Store::Writer& writer) {
            for (const MarkedRow& mark : asked.marks) {
                const MarkRecord record{artifact.id, request.caller.id,   mark.table, mark.row,
                                        mark.number, nameOf(mark.choice), mark.note};
                mark.choice == RowChoice::Undecided ? writer.remove(record) : writer.put(record);
            }
        });
    return Nothing();
}

} // namespace countersign::handle
