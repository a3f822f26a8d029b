#include "executor/sessions/LiveSession.h"

#include "executor/workflow/Mails.h"

namespace countersign {

LiveSession::LiveSession(std::shared_ptr<LiveTask> task)
    : live(std::move(task))
{
}

Attempt LiveSession::serve(WarmCells& cells)
{
    Attempt last
        = attemptWith(*live,
                      [&](const std::vector<CellFile>& inputs, const CellLimits& limits,
                          const OutputOpener& openOutput) -> Result<CodeOutcome> {
                          const CellSpec spec{.inputs = inputs, .limits = limits, .site = live->site};
                          const CodeCell code = TRY(cells.take(spec, live->cancellation.get_token()));
                          jobs.noteCellReady();
                          return code.follow(*cell, live->cellLimits(), openOutput,
                                             [this](const Frame& frame) { m_copies.take(frame); });
                      });
    m_copies.standInFor(last);
    if (live->wasPaused)
        last.error = LiveTask::pauseError();
    cell->failOrders(endOfSession(last.error));
    calls.end();

    const auto code = live->blobs.put(transcript.code());
    const auto printed = live->blobs.put(transcript.printed());
    if (!last.error && !(code && printed))
        last.error = (code ? printed : code).error();
    last.transcript = code.value_or(Digest());
    last.standardOutput = printed.value_or(Digest());
    return withMailsReadied(last, *live);
}

void LiveSession::close()
{
    if (std::exchange(m_isClosing, true))
        return;
    if (jobs.isBusy())
        cell->post([](Cell&) {
            return fail(ErrorCode::Cancelled,
                        "The session was stopped while a call or a background command was running.");
        });
    else
        CodeCell::close(*cell, live->cellLimits());
}

Error endOfSession(const std::optional<Error>& cause)
{
    return cause ? Error{cause->code, cause->message + " The session has ended: start another."}
                 : Error{ErrorCode::Conflict, "The session has ended: start another."};
}

} // namespace countersign
