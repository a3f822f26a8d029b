#include "executor/connectors/ToolReads.h"

#include <ranges>

namespace countersign {
namespace {

constexpr const char* kToolAction = "CALL";
constexpr size_t kMaxIdleReaders = 4;

/// A report cites a source by a web address. No server can be at this one.
QString sourceOfRead(const QString& connector, const QString& tool, const QByteArray& arguments)
{
    return QString("https://tools.invalid/%1/%2/%3")
        .arg(connector, tool, Digest::of(arguments).hex().left(8));
}

} // namespace

Result<Frame> ToolReads::exchange(const ReadByTool& job, const QByteArray& arguments,
                                  const std::stop_token& stop)
{
    std::unique_ptr<OutboundProcess> process;
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        process = std::move(m_idle.back());
        m_idle.pop_back();
    }
    if (!process)
        process = TRY(m_outbound.start({}));
    process->patience = patienceWithServer(job.request.effect, stop);
    Frame reply = TRY(process->exchange(job, arguments));
    if (const std::scoped_lock lock(m_mutex); m_idle.size() < kMaxIdleReaders)
        m_idle.push_back(std::move(process));
    if (!job.request.secret.isEmpty())
        reply.body = m_maskers.of({job.request.secret}).masked(reply.body);
    return reply;
}

void ToolReads::read(const Endpoint& server, const QString& tool, const QByteArray& arguments,
                     const std::vector<std::shared_ptr<LiveTask>>& tasks, const std::stop_token& stop,
                     const Done& done)
{
    LiveTask& live = *tasks.front();
    const QString source = sourceOfRead(server.request.effect.name, tool, arguments);
    auto step = live.beginStep(StepKind::Request, kToolAction, source, QString::fromUtf8(arguments));
    if (!step) {
        done(Failure(step.error()));
        return;
    }
    std::shared_ptr<Blobs::Draft> evidence;
    const auto outcome
        = server.reach(server.request, stop, [&](const DeliveryRequest& request) -> Result<CallOutcome> {
              TRY(live.permit());
              const Frame reply = TRY(exchange({request, tool}, arguments, stop));
              const ToolAnswer answer = TRY(decode<ToolAnswer>(reply.header["result"]));
              const qint64 split = std::clamp<qint64>(answer.resultBytes, 0, reply.body.size());
              TRY(live.keep(reply.body.size() - split));
              evidence = TRY(live.blobs.draft());
              TRY(evidence->write(QByteArrayView(reply.body).sliced(split)));
              step->state = answer.isError ? StepState::Failed : StepState::Done;
              step->status = answer.isError ? 502 : 200;
              step->name = tool + (answer.isJson ? ".json" : ".txt");
              step->contentType = answer.isJson ? "application/json" : "text/plain; charset=utf-8";
              step->isText = true;
              return CallOutcome{{}, source, live.task.isSession(), reply.body.first(split)};
          });
    done(outcome);
    const StepRecord recorded = live.endStep(*step, outcomeOf(outcome), outcome ? evidence : nullptr);
    for (const auto& other : tasks | std::views::drop(1)) {
        if (const auto own = other->beginStep(recorded.kind, recorded.action, source, recorded.sent)) {
            StepRecord copy = recorded;
            std::tie(copy.id, copy.task, copy.number) = std::tie(own->id, own->task, own->number);
            other->endStep(copy, {});
        }
    }
}

} // namespace countersign
