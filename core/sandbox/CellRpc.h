#pragma once

#include "sandbox/Cell.h"
#include "sandbox/Mailbox.h"
#include "sandbox/ShimAuthority.h"

#include <map>

namespace countersign {

/// What a call returns. A large body is left in a file, from which the cell draws it a piece at a time.
struct CallResult {
    QJsonObject value;
    QByteArray body;
    std::shared_ptr<const File> file;
};

/// Is called once, on any thread.
using Answer = std::function<void(Result<CallResult>)>;
/// Takes a call that a cell has made. It must not wait.
using CallHandler = std::function<void(const Frame& call, Answer answer)>;

/// Is called once, on any thread, and must not wait. The reply is the cell's word, and untrusted.
using OrderDone = std::function<void(const Result<Frame>& reply)>;
/// Takes what a cell says of an order that it is still carrying out.
using OrderNote = std::function<void(const Frame& note)>;

/// Lets many calls from a cell, and many orders to it, be open at once on its one stream. The other end is
/// resources/cell/cell_stream.py.
class CellRpc {
public:
    using Errand = std::function<Result<>(Cell&)>;
    static constexpr size_t kMaxOpenCalls = 64;

    /// The files that a cell needs for this and for its shim, to go among its programs.
    struct Runtime {
        ShimAuthority authority;
        std::map<QString, File> files;

        /// `programs` are more files from resources/cell.
        static Result<Runtime> with(const QStringList& programs);
        std::vector<CellFile> cellFiles() const;
    };

    explicit CellRpc(CallHandler handler);

    /// Serves calls, orders and errands, until the cell sends a frame of another kind.
    Result<Frame> receive(Cell& cell, const ShimAuthority& authority);

    /// These three are for any thread. An errand is run by `receive`, which fails if it does.
    void post(Errand errand) { m_errands->post(std::move(errand)); }
    /// Returns its id, which counts from 1, or 0 if it has failed already.
    qint64 order(Frame order, OrderDone done, OrderNote note = {});
    /// Those that are open, and any that follow.
    void failOrders(const Error& error);

private:
    struct OpenCall {
        std::shared_ptr<const File> file; ///< Null until it is answered.
        qint64 sent = 0;
    };
    struct OpenOrder {
        OrderDone done;
        OrderNote note;
    };

    Result<> hear(const Frame& frame);
    Result<> open(const Frame& call, const ShimAuthority& authority);
    Result<> answer(Cell& cell, qint64 id, const Result<CallResult>& result);
    Result<> sendPiece(Cell& cell, qint64 id, QJsonObject header);

    CallHandler m_handler;
    std::shared_ptr<Mailbox<Errand>> m_errands = std::make_shared<Mailbox<Errand>>();
    std::map<qint64, OpenCall> m_open;
    std::mutex m_mutex; ///< For what follows.
    std::map<qint64, OpenOrder> m_orders;
    qint64 m_lastOrder = 0;
    std::optional<Error> m_ended;
};

} // namespace countersign
