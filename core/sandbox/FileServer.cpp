#include "sandbox/FileServer.h"

#include "base/Limits.h"
#include "base/Units.h"

namespace countersign {

Failure strayReply()
{
    return fail(ErrorCode::CellFailed, "The inspector sent something that was not asked for.");
}

FileServer::FileServer(Cell& cell, const std::vector<CellFile>& files, AnswerStore* answers,
                       PreparedFiles prepared, std::stop_token stop)
    : m_cell(cell)
    , m_files(files)
    , m_answers(answers)
    , m_prepared(std::move(prepared))
    , m_stop(std::move(stop))
{
}

Result<> FileServer::serve(const Frame& request)
{
    const QString op = request.text("op");
    if (op == "rebuild")
        return m_cell.send({{}, m_answers ? m_answers->rebuild(request.number("answer")) : QByteArray()});
    if (op == "piece")
        return takePieceToConvert(request.body);
    if (op == "convert")
        return convert(request);
    if (op == "prepared")
        return lendPrepared(request.header["recipe"].toObject());

    const File* file = TRY(fileFor(request));
    if (op == "borrow")
        return m_cell.borrowsFiles() ? m_cell.lend(*file) : strayReply();
    const qint64 offset = request.number("offset");
    const qint64 length = request.number("length");
    if (op != "read" || offset < 0 || offset > kMaxFileBytes || length < 0 || length > kChunkBytes)
        return strayReply();
    const QByteArray bytes = TRY(file->readAt(offset, length));
    return m_cell.send({{}, bytes});
}

Result<const File*> FileServer::fileFor(const Frame& request)
{
    if (request.header.contains("converted"))
        return m_converted ? Result<const File*>(m_converted.get()) : strayReply();
    if (const qint64 index = request.number("file"); !request.header.contains("answer"))
        return index >= 0 && index < std::ssize(m_files) ? Result<const File*>(m_files[index].content)
                                                         : strayReply();
    if (!m_answers)
        return strayReply();
    m_answer = TRY(m_answers->open(request.number("answer")));
    return &m_answer;
}

Result<> FileServer::lendPrepared(const QJsonObject& recipe)
{
    if (!m_cell.borrowsFiles())
        return strayReply();
    const std::shared_ptr<const File> prepared = m_prepared ? m_prepared(recipe) : nullptr;
    return prepared ? m_cell.lend(*prepared) : m_cell.lend(File());
}

Result<> FileServer::takePieceToConvert(const QByteArray& piece)
{
    if (!m_unconverted.isOpen())
        m_unconverted = TRY(File::inMemory({}));
    return m_unconverted.size() + piece.size() > kGiB ? strayReply() : m_unconverted.write(piece);
}

Result<> FileServer::convert(const Frame& request)
{
    const auto conversion = decode<Conversion>(request.header["conversion"]);
    if (!conversion || m_files.empty())
        return strayReply();
    TRY(takePieceToConvert({}));
    if (!m_conversions)
        m_conversions.emplace(TRY(m_files.front().content->digest()), m_stop);
    const auto converted = m_conversions->convert(std::exchange(m_unconverted, {}), *conversion);
    if (!converted && converted.error().code == ErrorCode::Cancelled)
        return Failure(converted.error());
    m_converted = converted.value_or(nullptr);
    return m_cell.send({converted ? QJsonObject{{"size", m_converted->size()}}
                                  : QJsonObject{{"error", converted.error().toJson()}},
                        {}});
}

} // namespace countersign
