#include "sandbox/CellRpc.h"

#include "base/Limits.h"

namespace countersign {

namespace {

Failure strayCall()
{
    return fail(ErrorCode::CellFailed,
                "The cell made too many calls at once, or asked for one that is not open.");
}

} // namespace

Result<CellRpc::Runtime> CellRpc::Runtime::with(const QStringList& programs)
{
    Runtime runtime{TRY(ShimAuthority::make())};
    runtime.files["authority.pem"] = TRY(File::inMemory(runtime.authority.certificate()));
    for (const QString& name : programs + QStringList{"cell_stream.py", "cell_shim.py"})
        runtime.files[name] = TRY(File::inMemory(resourceFile("cell/" + name)));
    return runtime;
}

std::vector<CellFile> CellRpc::Runtime::cellFiles() const
{
    std::vector<CellFile> all;
    all.reserve(files.size());
    for (const auto& [name, file] : files)
        all.push_back({name, &file});
    return all;
}

CellRpc::CellRpc(CallHandler handler)
    : m_handler(std::move(handler))
{
}

Result<Frame> CellRpc::receive(Cell& cell, const ShimAuthority& authority)
{
    for (;;) {
        const std::optional<Frame> frame = TRY(cell.receiveUnless(m_errands->bell()));
        if (!frame) {
            for (const Errand& errand : m_errands->takeAll())
                TRY(errand(cell));
            continue;
        }
        const QString op = frame->text("op");
        const qint64 id = frame->number("id");
        if (op == "call")
            TRY(open(*frame, authority));
        else if (op == "reply" || op == "note")
            TRY(hear(*frame));
        else if (op != "more" && op != "drop")
            return *frame;
        else if (!m_open.contains(id) || !m_open[id].file)
            return strayCall();
        else if (op == "more")
            TRY(sendPiece(cell, id, {}));
        else
            m_open.erase(id);
    }
}

qint64 CellRpc::order(Frame order, OrderDone done, OrderNote note)
{
    std::unique_lock lock(m_mutex);
    if (const std::optional<Error> ended = m_ended) {
        lock.unlock();
        done(Failure(*ended));
        return 0;
    }
    m_orders[++m_lastOrder] = {std::move(done), std::move(note)};
    order.header["op"] = "order";
    order.header["id"] = m_lastOrder;
    post([order = std::move(order)](Cell& cell) { return cell.send(order); });
    return m_lastOrder;
}

void CellRpc::failOrders(const Error& error)
{
    std::unique_lock lock(m_mutex);
    m_ended = m_ended.value_or(error);
    const auto open = std::exchange(m_orders, {});
    lock.unlock();
    for (const auto& [id, order] : open)
        order.done(Failure(error));
}

Result<> CellRpc::hear(const Frame& frame)
{
    const bool isReply = frame.text("op") == "reply";
    std::unique_lock lock(m_mutex);
    const auto found = m_orders.find(frame.number("id"));
    // A job's children may print on after it has ended.
    if (found == m_orders.end())
        return isReply ? fail(ErrorCode::CellFailed, "The cell sent something that was not asked for.")
                       : Result<>();
    const OpenOrder order = found->second;
    if (isReply)
        m_orders.erase(found);
    lock.unlock();
    if (isReply)
        order.done(frame);
    else if (order.note)
        order.note(frame);
    return {};
}

Result<> CellRpc::open(const Frame& call, const ShimAuthority& authority)
{
    const qint64 id = call.number("id");
    if (m_open.size() >= kMaxOpenCalls || !m_open.try_emplace(id).second)
        return strayCall();
    // An answer may outlive this object, but its errand is only ever run from here.
    const Answer reply = [this, id, errands = m_errands](Result<CallResult> result) {
        errands->post(
            [this, id, result = std::move(result)](Cell& cell) { return answer(cell, id, result); });
    };
    if (call.text("call") == "certify")
        reply(authority.certify(call.text("host")).map([](const QByteArray& pem) {
            return CallResult{{}, pem};
        }));
    else if (m_handler)
        m_handler(call, reply);
    else
        reply(fail(ErrorCode::NetworkRefused, "This cell has no gateway."));
    return {};
}

Result<> CellRpc::answer(Cell& cell, qint64 id, const Result<CallResult>& result)
{
    if (result && result->file) {
        m_open[id].file = result->file;
        return sendPiece(cell, id, {{"value", result->value}, {"size", result->file->size()}});
    }
    m_open.erase(id);
    if (!result)
        return cell.send({{{"op", "answer"},
                           {"id", id},
                           {"error", result.error().toJson()},
                           {"refused", exitStatusOf(result.error().code) == ExitStatus::Refused}}});
    return cell.send({{{"op", "answer"}, {"id", id}, {"value", result->value}, {"size", result->body.size()}},
                      result->body});
}

Result<> CellRpc::sendPiece(Cell& cell, qint64 id, QJsonObject header)
{
    OpenCall& call = m_open[id];
    const QByteArray piece = TRY(call.file->readAt(call.sent, kChunkBytes));
    call.sent += piece.size();
    header["op"] = "answer";
    header["id"] = id;
    if (call.sent >= call.file->size())
        m_open.erase(id);
    return cell.send({header, piece});
}

} // namespace countersign
