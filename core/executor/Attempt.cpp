#include "executor/Attempt.h"

#include "sandbox/CodeCell.h"

#include "executor/calls/TaskCalls.h"
#include <deque>

namespace countersign {
namespace {

Result<Attempt> runAndStore(LiveTask& live, const CellLimits& limits)
{
    const TaskRecord& task = live.task;
    const Blobs& blobs = live.blobs;
    TaskCalls calls(live);
    CodeRun run{.scriptName = task.scriptName, .limits = limits, .calls = calls.handlerFor(Client::Code)};
    run.script = TRY(blobs.read(task.script));
    std::deque<File> inputs;
    for (const InputRecord& input : task.inputs) {
        inputs.push_back(TRY(blobs.open(input.digest)));
        run.inputs.push_back({input.fileName, &inputs.back()});
    }

    std::vector<std::pair<QString, std::shared_ptr<Blobs::Draft>>> drafts;
    const auto openOutput = [&](const QString& name) -> Result<ChunkSink> {
        const auto draft = TRY(blobs.draft());
        drafts.emplace_back(name, draft);
        return [draft](QByteArrayView bytes) { return draft->write(bytes); };
    };
    const CodeOutcome outcome = TRY(runCode(run, openOutput, live.cancellation.get_token()));

    Attempt attempt{outcome.exitCode, outcome.error};
    attempt.standardOutput = TRY(blobs.put(outcome.standardOutput));
    attempt.standardError = TRY(blobs.put(outcome.standardError));
    for (const auto& [name, draft] : drafts) {
        const Digest digest = TRY(draft->finish());
        attempt.outputs.push_back({name, digest, draft->file().size()});
    }
    return attempt;
}

} // namespace

Attempt attemptTask(LiveTask& live)
{
    const ExecutionRule& rule = live.terms.execution;
    const Duration lifeLeft = live.lifeLeft();
    const Error expired{ErrorCode::TaskExpired, "The task reached its expiry, so its cell was ended."};
    if (lifeLeft <= 0ms)
        return {.error = expired};
    const auto stored
        = runAndStore(live, {std::min(rule.timeout, lifeLeft), rule.memory, rule.disk, rule.processes});
    Attempt attempt = stored ? *stored : Attempt{.error = stored.error()};
    if (attempt.error && attempt.error->code == ErrorCode::LimitTime && lifeLeft < rule.timeout)
        attempt.error = expired;
    return attempt;
}

} // namespace countersign
