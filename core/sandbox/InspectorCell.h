#pragma once

#include "findings/Inspection.h"
#include "findings/PreviewContent.h"
#include "findings/Rules.h"
#include "findings/TableQuery.h"
#include "platform/Home.h"
#include "sandbox/Cell.h"

namespace countersign {

/// What the caller of a check hears while it runs.
struct CheckListener {
    std::function<void(const Progress&)> progress;
    /// If set, it is given all the text that the check meets, with a line break after each piece.
    ChunkSink text;
    /// Offsets in that text, from an earlier run. Each is reported as a stored secret, with its place.
    std::vector<qint64> flagged;
};

/// A file that has been checked, or one of its members.
struct PreviewTarget {
    CellFile file;
    const Inspection& inspection;
    qint64 member = -1;
};

/// One table of such a file, or kTextTable.
struct QueryTarget {
    PreviewTarget preview;
    qint64 table = 0;
};

/// The only way that the executor and the clients look inside a file. The inspector is given the bytes that
/// it asks for, of the files in the current request, and nothing else.
class InspectorCell {
public:
    /// `cell` runs the inspector already.
    InspectorCell(std::unique_ptr<Cell> cell, const CellLimits& limits);
    static Result<InspectorCell> start(const std::stop_token& stop);
    /// For checks: with the scanners' rules and signatures, the system's and those in the home.
    static Result<InspectorCell> startWithScanners(const Home& home, const std::stop_token& stop);

    /// `inputs` are the tables that `from` rules name.
    Result<Inspection> check(const CellFile& file, const ContentRule& rule,
                             const std::vector<CellFile>& inputs = {}, const CheckListener& listener = {});
    /// Writes the wanted columns of a table to `sink`, as UTF-8 with commas.
    Result<> narrow(const File& file, const QString& sheet, const std::vector<WantedColumn>& columns,
                    NumberForm numbers, const ChunkSink& sink);
    /// Writes a workbook's visible values as lines of JSON: `{"sheet": NAME}`, and then an array for each
    /// row.
    Result<> values(const CellFile& file, const ChunkSink& sink);
    /// Writes a clean copy to `sink`, and returns its media type.
    Result<QString> rebuild(const CellFile& file, const ChunkSink& sink);

    Result<Inspection> outline(const PreviewTarget& target);
    /// These two give fewer than were asked for, where they pass a page's size.
    Result<Page> rows(const PreviewTarget& target, const PageRequest& wanted);
    Result<Lines> lines(const PreviewTarget& target, const PageRequest& wanted);
    Result<Picture> picture(const PreviewTarget& target, const PictureRequest& wanted);
    Result<QByteArray> bytes(const PreviewTarget& target, const PageRequest& wanted);

    /// With a second target, the rows are the changes from that one. The inspector keeps the tables in
    /// memory, so later questions about the same targets are quick. Files are told apart only by name and
    /// size: use a cell for one set of them.
    Result<QueryResult> queryTable(const std::vector<QueryTarget>& targets, const QueryPlan& plan,
                                   const QueryRequest& wanted);

private:
    static Result<InspectorCell> start(const std::vector<CellFile>& scanFiles, const CellLimits& limits,
                                       const std::stop_token& stop);
    Result<Frame> preview(const QString& op, const PreviewTarget& target, QJsonObject request);
    Result<Frame> ask(QJsonObject request, const std::vector<CellFile>& files,
                      const CheckListener& listener = {});

    std::unique_ptr<Cell> m_cell;
    CellLimits m_limits;
};

} // namespace countersign
