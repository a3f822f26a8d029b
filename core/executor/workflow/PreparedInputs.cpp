#include "executor/workflow/PreparedInputs.h"

#include "base/Json.h"
#include "executor/workflow/TaskFiles.h"
#include "sandbox/InspectorCell.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace countersign {
namespace {

/// Less is read sooner than another cell is started.
constexpr qint64 kBytesWorthPreparing = 512 * kKiB;
constexpr size_t kMaxRecipes = 32;
constexpr qint64 kMaxPreparedBytes = kGiB; ///< For one task, and for all whose checks have ended.
constexpr Duration kPreparedPatience = 2min;

} // namespace

PreparedInputs::PreparedInputs(std::vector<InputRecord> inputs, Blobs blobs)
    : m_inputs(std::move(inputs))
    , m_blobs(std::move(blobs))
{
}

std::shared_ptr<const File> PreparedInputs::fileFor(const QJsonObject& recipe, const std::stop_token& stop)
{
    if (m_checks < 2)
        return nullptr;
    const QByteArray key = Digest::of(compactJson(recipe)).bytes();
    std::unique_lock lock(m_mutex);
    if (!m_made.wait(lock, stop, [&] { return !m_making.contains(key); }))
        return nullptr;
    if (const auto known = m_files.find(key); known != m_files.end())
        return known->second;
    if (m_files.size() + m_making.size() >= kMaxRecipes)
        return nullptr;

    m_making.insert(key);
    lock.unlock();
    Result<File> made = make(recipe, stop);
    auto file = made ? std::make_shared<const File>(std::move(*made)) : nullptr;
    lock.lock();
    m_making.erase(key);
    // If it was only this check that was stopped, the next tries again.
    if (file || !stop.stop_requested())
        m_files[key] = file;
    m_made.notify_all();
    return file;
}

Result<File> PreparedInputs::make(const QJsonObject& recipe, const std::stop_token& stop)
{
    const TaskFiles given = TRY(TaskFiles::open(m_inputs, {}, {}, m_blobs, {}, stop));
    if (std::ranges::none_of(given.files(), [](const CellFile& input) {
            return input.content->size() >= kBytesWorthPreparing;
        }))
        return fail(ErrorCode::Usage, "The inputs are small.");

    File file(::memfd_create("prepared", MFD_CLOEXEC | MFD_ALLOW_SEALING), "a file in memory");
    if (!file.isOpen())
        return failWithErrno(ErrorCode::Storage, "Cannot make a file in memory");
    qint64 counted = 0;
    auto uncount = qScopeGuard([&] { m_bytes -= counted; });
    InspectorCell inspector = TRY(InspectorCell::start(stop));
    TRY(inspector.prepare(recipe, given.files(), [&](QByteArrayView piece) -> Result<> {
        counted += piece.size();
        m_bytes += piece.size();
        return m_bytes > kMaxPreparedBytes ? fail(ErrorCode::LimitMemory, "Too much has been prepared.")
                                           : file.write(piece);
    }));
    if (::fcntl(file.descriptor(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) != 0
        || ::fchmod(file.descriptor(), S_IRUSR) != 0)
        return failWithErrno(ErrorCode::Storage, "Cannot seal a file in memory");
    uncount.dismiss();
    return file;
}

PreparedTasks::PreparedTasks(CachedStore& store)
    : m_store(store)
{
    store.listen(&m_timer, [this](const Event& event) {
        if (event.name == "task.inputs_erased" || event.name == "task.erased")
            m_kept.erase(event.details["task"].toString());
    });
    m_timer.callOnTimeout([this] { dropUnwanted(); });
    m_timer.setInterval(1s);
}

std::shared_ptr<PreparedInputs> PreparedTasks::forCheckOf(const TaskRecord& task)
{
    if (task.erased != Erased::Nothing)
        return nullptr;
    Kept& kept = m_kept[task.id];
    if (!kept.inputs)
        kept.inputs = std::make_shared<PreparedInputs>(task.inputs, m_store.blobs());
    kept.inputs->countCheck();
    kept.wantedUntil.setRemainingTime(kPreparedPatience);
    if (!m_timer.isActive())
        m_timer.start();
    return kept.inputs;
}

void PreparedTasks::dropUnwanted()
{
    qint64 idleBytes = 0;
    std::erase_if(m_kept, [&](const auto& each) {
        const Kept& kept = each.second;
        if (kept.inputs.use_count() > 1)
            return false;
        if (kept.wantedUntil.hasExpired() || idleBytes + kept.inputs->bytes() > kMaxPreparedBytes)
            return true;
        idleBytes += kept.inputs->bytes();
        return false;
    });
    if (m_kept.empty())
        m_timer.stop();
}

} // namespace countersign
