#pragma once

#include "sandbox/Converters.h"

namespace countersign {

/// What a task fetched, by the places in the list that the inspector was given.
class AnswerStore {
public:
    virtual ~AnswerStore() = default;
    virtual Result<File> open(qint64 answer) const = 0;
    /// That page as its scripts leave it. Empty if it cannot be built.
    virtual QByteArray rebuild(qint64 answer) = 0;
};

/// What an inspector has prepared from a task's inputs by a recipe, or null.
using PreparedFiles = std::function<std::shared_ptr<const File>(const QJsonObject& recipe)>;

[[nodiscard]] Failure strayReply();

/// Answers the inspector's requests for what it reads, while it answers one of ours.
class FileServer {
public:
    FileServer(Cell& cell, const std::vector<CellFile>& files, AnswerStore* answers, PreparedFiles prepared,
               std::stop_token stop);

    /// Fails for a frame that is no such request.
    Result<> serve(const Frame& request);

private:
    Result<const File*> fileFor(const Frame& request);
    Result<> takePieceToConvert(const QByteArray& piece);
    Result<> convert(const Frame& request);
    Result<> lendPrepared(const QJsonObject& recipe);

    Cell& m_cell;
    const std::vector<CellFile>& m_files;
    AnswerStore* m_answers;
    PreparedFiles m_prepared;
    std::stop_token m_stop;
    File m_answer;
    File m_unconverted;
    Converters::Converted m_converted;
    std::optional<Converters::Job> m_conversions;
};

} // namespace countersign
