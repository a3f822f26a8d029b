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

/// Lets a cell have many calls open at once on its one stream. The other end is
/// resources/cell/cell_stream.py.
class Switchboard {
public:
    static constexpr size_t kMaxOpenCalls = 64;

    /// The files that a cell needs for this and for its shim, to go among its programs.
    struct Runtime {
        ShimAuthority authority;
        std::map<QString, File> files;

        /// `programs` are more files from resources/cell.
        static Result<Runtime> with(const QStringList& programs);
        std::vector<CellFile> cellFiles() const;
    };

    explicit Switchboard(CallHandler handler);

    /// Serves calls, and sends what is posted, until the cell sends a frame of another kind.
    Result<Frame> receive(Cell& cell, const ShimAuthority& authority);
    /// From any thread.
    void post(Frame frame);

private:
    struct OpenCall {
        std::shared_ptr<const File> file; ///< Null until it is answered.
        qint64 sent = 0;
    };
    using Errand = std::function<Result<>(Cell&)>;

    Result<> open(const Frame& call, const ShimAuthority& authority);
    Result<> answer(Cell& cell, qint64 id, const Result<CallResult>& result);
    Result<> sendPiece(Cell& cell, qint64 id, QJsonObject header);

    CallHandler m_handler;
    std::shared_ptr<Mailbox<Errand>> m_errands = std::make_shared<Mailbox<Errand>>();
    std::map<qint64, OpenCall> m_open;
};

} // namespace countersign
