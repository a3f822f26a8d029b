#include "executor/sessions/OutputCopies.h"

#include "base/Codec.h"
#include "base/Json.h"
#include "executor/Log.h"

#include <QDir>

namespace countersign {

constexpr auto namesOf(OutputState)
{
    return std::array{"unfinished", "interrupted", "finished"};
}
DESCRIBE(StoredOutput, name, digest, size, state, action)

namespace {

constexpr const char* kCopyListsFolder = "sessions";

struct CopyList {
    QByteArray code; ///< A reviewer must see what made the files, and its step may not have been stored.
    std::vector<StoredOutput> outputs;
};
DESCRIBE(CopyList, code, outputs)

QString copyListOf(const Home& home, const QString& task)
{
    return home.file(kCopyListsFolder) + '/' + task + ".json";
}

} // namespace

OutputCopies::OutputCopies(const LiveTask& live, const Transcript& transcript)
    : m_live(live)
    , m_transcript(transcript)
{
}

void OutputCopies::take(const Frame& frame)
{
    if (frame.header.contains("closed"))
        settle(objectsOf(frame.header["closed"]));
    else
        takePiece(frame.text("name").left(kMaxOutputNameChars), frame);
}

void OutputCopies::takePiece(const QString& name, const Frame& piece)
{
    // Each has a lease of its own, so that a file that is rewritten leaves no old versions.
    if (piece.number("offset") == 0
        && (m_arriving.contains(name) || std::ssize(m_arriving) < kMaxOutputFiles))
        m_arriving[name] = {{name}, m_live.blobs.leased().draft().value_or(nullptr)};
    const auto found = m_arriving.find(name);
    if (found == m_arriving.end() || !found->second.draft)
        return;
    auto& [output, draft] = found->second;
    output.size += piece.body.size();
    qint64 total = 0;
    for (const auto& each : m_arriving)
        total += each.second.output.size;
    if (total > m_live.terms.execution.disk || !draft->write(piece.body))
        found->second = {};
}

void OutputCopies::settle(const std::vector<QJsonObject>& closed)
{
    auto known = std::exchange(m_arriving, {});
    known.insert(m_listed.begin(), m_listed.end());
    std::map<QString, Copy> kept;
    CopyList list{m_transcript.code()};
    qint64 room = m_live.terms.execution.disk;
    for (const QJsonObject& file : closed) {
        auto entry = known.extract(file["name"].toString().left(kMaxOutputNameChars));
        if (!entry || !entry.mapped().draft || entry.mapped().output.size > room
            || std::ssize(kept) == kMaxOutputFiles)
            continue;
        auto& [output, draft] = entry.mapped();
        if (output.digest == Digest())
            output.digest = draft->finish().value_or(Digest());
        if (output.digest == Digest())
            continue;
        output.state = outputStateIn(file);
        room -= output.size;
        list.outputs.push_back(output);
        kept.insert(std::move(entry));
    }
    const auto written = makePrivateFolder(m_live.home.file(kCopyListsFolder)).and_then([&] {
        return writePrivateFile(copyListOf(m_live.home, m_live.task.id), compactJson(encodeObject(list)));
    });
    if (!written) {
        forget(m_live.home, m_live.task.id);
        Log::warn("session.copies_failed", {{"task", m_live.task.id}});
    }
    m_listed = std::move(kept); // Only now may the blobs of the old list go.
}

void OutputCopies::standInFor(Attempt& last) const
{
    if (last.exitCode >= 0 && last.lostOutputs == 0)
        return;
    for (const auto& [name, copy] : m_listed) {
        if (std::ranges::count(last.outputs, name, &StoredOutput::name) > 0)
            continue;
        // A later call may have changed the file.
        last.outputs.emplace_back(copy.output).state = std::min(copy.output.state, OutputState::Interrupted);
        last.lostOutputs = std::max<qint64>(last.lostOutputs - 1, 0);
    }
}

Attempt OutputCopies::leftBy(const CachedStore& store, const QString& task)
{
    const CopyList list = readSmallFile(copyListOf(store.home(), task), kMaxFrameBytes)
                              .and_then(parseStrictJson)
                              .and_then([](const QJsonObject& json) { return decode<CopyList>(json); })
                              .value_or(CopyList());
    Attempt left{.outputs = list.outputs, .transcript = store.blobs().put(list.code).value_or(Digest())};
    left.lostOutputs = static_cast<qint64>(std::erase_if(
        left.outputs, [&](const StoredOutput& each) { return !store.blobs().open(each.digest); }));
    return left;
}

void OutputCopies::forget(const Home& home, const QString& task)
{
    if (task.isEmpty())
        QDir(home.file(kCopyListsFolder)).removeRecursively();
    else
        QFile::remove(copyListOf(home, task));
}

} // namespace countersign
