#include "executor/workflow/Attempt.h"

#include "executor/calls/TaskCalls.h"
#include "executor/workflow/Mails.h"

#include <deque>

namespace countersign {
namespace {

Result<Attempt> runAndStore(const LiveTask& live, const CellLimits& limits, const CellWork& work)
{
    const Blobs& blobs = live.blobs;
    std::deque<File> files;
    std::vector<CellFile> inputs;
    for (const InputRecord& input : live.task.inputs) {
        files.push_back(TRY(blobs.open(input.digest)));
        inputs.push_back({input.fileName, &files.back()});
    }

    std::vector<std::pair<QString, Result<std::shared_ptr<Blobs::Draft>>>> drafts;
    const auto openOutput = [&](const QString& name) -> Result<ChunkSink> {
        // One that cannot be stored is found out when it is finished, and does not cost the others.
        return [draft = drafts.emplace_back(name, blobs.draft()).second](QByteArrayView bytes) {
            if (draft)
                std::ignore = (*draft)->write(bytes);
            return Result<>();
        };
    };
    const CodeOutcome outcome = TRY(work(inputs, limits, openOutput));

    Attempt attempt{outcome.exitCode, outcome.error};
    const auto kept = [&](const Result<Digest>& stored) {
        if (!stored && !attempt.error)
            attempt.error = Error{stored.error().code,
                                  "Some of what the task made was not kept. " + stored.error().message};
        return stored.value_or(Digest());
    };
    attempt.standardOutput = kept(blobs.put(outcome.standardOutput));
    attempt.standardError = kept(blobs.put(outcome.standardError));
    for (size_t at = 0; at < drafts.size(); ++at) {
        const auto& [name, draft] = drafts[at];
        if (const Digest digest = kept(draft.and_then([](const auto& each) { return each->finish(); }));
            digest != Digest())
            attempt.outputs.push_back({name, digest, (*draft)->file().size(), outcome.outputs.at(at)});
    }
    attempt.lostOutputs = std::ssize(drafts) - std::ssize(attempt.outputs);
    return attempt;
}

} // namespace

Attempt attemptWith(const LiveTask& live, const CellWork& work)
{
    const CellLimits limits = live.cellLimits();
    const Error expired{ErrorCode::TaskExpired, "The task reached its expiry, so its cell was ended."};
    if (limits.time <= 0ms)
        return {.error = expired};
    const auto stored = runAndStore(live, limits, work);
    Attempt attempt = stored ? *stored : Attempt{.error = stored.error()};
    if (attempt.error && attempt.error->code == ErrorCode::LimitTime && live.lifeLeft() <= 0ms)
        attempt.error = expired;
    return attempt;
}

Attempt attemptTask(LiveTask& live)
{
    const CellWork run = [&](const std::vector<CellFile>& inputs, const CellLimits& limits,
                             const OutputOpener& openOutput) -> Result<CodeOutcome> {
        const QByteArray script = TRY(live.blobs.read(live.task.script));
        TaskCalls calls(live);
        return runCode(
            {live.task.scriptName, script, inputs, limits, calls.handlerFor(UserAgent::Code), live.site},
            openOutput, live.cancellation.get_token());
    };
    return withMailsReadied(attemptWith(live, run), live);
}

} // namespace countersign
