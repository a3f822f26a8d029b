#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"
#include "sandbox/Cell.h"

namespace countersign {

/// The only way that the executor and the clients look inside a file. The inspector is given the bytes that
/// it asks for, of the files in the current request, and nothing else.
class InspectorCell {
public:
    static Result<InspectorCell> start(const std::stop_token& stop);

    /// `inputs` are the tables that `from` rules name.
    Result<Inspection> check(const CellFile& file, const ContentRule& rule,
                             const std::vector<CellFile>& inputs = {});
    /// Fewer rows than were asked for, where they pass a page's size.
    Result<Page> rows(const File& file, const Inspection& inspection, const PageRequest& wanted);
    /// Writes the wanted columns of a table to `sink`, as UTF-8 with commas.
    Result<> narrow(const File& file, const QString& sheet, const std::vector<WantedColumn>& columns,
                    const ChunkSink& sink);

private:
    explicit InspectorCell(std::unique_ptr<Cell> cell);
    Result<QJsonObject> ask(QJsonObject request, const std::vector<CellFile>& files,
                            const ChunkSink& sink = {});

    std::unique_ptr<Cell> m_cell;
};

} // namespace countersign
