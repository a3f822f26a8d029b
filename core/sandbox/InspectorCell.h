#pragma once

#include "findings/CleanCopy.h"
#include "findings/Inspection.h"
#include "findings/PreviewContent.h"
#include "findings/Rules.h"
#include "findings/TableQuery.h"
#include "platform/Home.h"
#include "sandbox/Cell.h"
#include "sandbox/FileServer.h"

namespace countersign {

/// What the caller of a check hears while it runs.
struct CheckListener {
    std::function<void(const Progress&)> progress;
    /// If set, it is given all the text that the check meets, with a line break after each piece.
    ChunkSink text;
    /// Offsets in that text, from an earlier run. Each is reported as a stored secret, with its place.
    std::vector<qint64> flagged;

    AnswerStore* answers = nullptr;
    PreparedFiles prepared;
};

/// A file that has been checked, or one of its members.
struct PreviewTarget {
    CellFile file;
    const Inspection& inspection;
    qint64 member = -1;
    std::vector<CellFile> neighbours; ///< Pictures that its pages may show.
};

/// One table of such a file, or kTextTable.
struct QueryTarget {
    PreviewTarget preview;
    qint64 table = 0;
};

/// The only way that the executor and the clients look inside a file. The inspector can read the files of its
/// requests, and nothing else.
class InspectorCell {
public:
    /// `cell` runs the inspector already.
    InspectorCell(std::unique_ptr<Cell> cell, const CellLimits& limits, std::stop_token stop = {});
    static Result<InspectorCell> start(const std::stop_token& stop);
    /// For checks: with the scanners' rules and signatures, the system's and those in the home.
    static Result<InspectorCell> startWithScanners(const Home& home, const std::stop_token& stop);

    /// Replaces the token that stops it, as when a spare is given its work.
    void obey(const std::stop_token& stop);
    bool hasEnded() const { return m_cell->hasEnded(); }

    /// `inputs` are the tables that `from` rules name.
    Result<Inspection> check(const CellFile& file, const ContentRule& rule,
                             const std::vector<CellFile>& inputs = {}, const CheckListener& listener = {});
    /// Writes what a check has asked for by this recipe, which only an inspector reads.
    Result<> prepare(const QJsonObject& recipe, const std::vector<CellFile>& inputs, const ChunkSink& sink);
    /// Writes the wanted columns of a table to `sink`, as UTF-8 with commas.
    Result<std::vector<ColumnKind>> narrow(const File& file, const TableSpec& spec, const ChunkSink& sink);

    /// The header and first rows of each of a file's tables, from which to choose columns.
    Result<TableSamples> sample(const CellFile& file, const SampleWish& wish);

    /// Writes the report of a comparison between the first file and the rest, and returns its summary.
    Result<QString> compare(const std::vector<CellFile>& files, const ComparisonPlan& plan,
                            const Catalogue& catalogue, const ChunkSink& sink);

    /// Where the values of one row stand. The inspector keeps what it has read, as it does for `queryTable`.
    Result<RowProof> explain(const PreviewTarget& target, const ContentRule& rule,
                             const std::vector<CellFile>& inputs, AnswerStore* answers,
                             const PageRequest& row);

    /// The lines of a PDF's page around a key, with that and the value marked.
    Result<Picture> passage(const CellFile& file, qint64 page, const QString& key, const QString& value);

    /// For each later request.
    void limitTime(Duration time) { m_limits.time = time; }
    /// Writes a workbook's visible values as lines of JSON: `{"sheet": NAME}`, and then an array for each
    /// row.
    Result<> values(const CellFile& file, const ChunkSink& sink);
    /// Writes a mail as it would be sent, and returns the addresses of the Bcc that was taken out.
    Result<QStringList> readyToMail(const CellFile& file, const ChunkSink& sink);
    /// Writes a clean copy to `sink`.
    Result<CleanCopy> rebuild(const CellFile& file, const Redaction& redaction, const ChunkSink& sink);

    Result<Inspection> outline(const PreviewTarget& target);
    /// These two give fewer than were asked for, where they pass a page's size. The inspector keeps a
    /// workbook open for the next rows.
    Result<Page> rows(const PreviewTarget& target, const PageRequest& wanted);
    Result<Lines> lines(const PreviewTarget& target, const PageRequest& wanted);
    Result<Picture> picture(const PreviewTarget& target, const PictureRequest& wanted);
    Result<QByteArray> bytes(const PreviewTarget& target, const PageRequest& wanted);

    /// With a second target, the rows are the changes from that one. The inspector keeps the tables in
    /// memory, so later questions about the same targets are quick.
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
    std::stop_token m_stop;
};

} // namespace countersign
