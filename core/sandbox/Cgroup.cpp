#include "sandbox/Cgroup.h"

#include "base/Ids.h"
#include "base/Limits.h"

#include <QDir>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <mutex>

namespace countersign {
namespace {

constexpr const char* kCgroupMount = "/sys/fs/cgroup";

QByteArray controlText(const File& file)
{
    return file.isOpen() ? file.readAt(0, 8 * kKiB).value_or(QByteArray()) : QByteArray();
}

QByteArray controlText(const QString& path)
{
    const auto file = File::open(path, O_RDONLY);
    return file ? controlText(*file) : QByteArray();
}

Result<> setControl(const QString& path, const QByteArray& value)
{
    return TRY(File::open(path, O_WRONLY)).write(value);
}

/// From a "name N" line, or 0.
qint64 counterIn(const QByteArray& text, const QByteArray& name)
{
    const qsizetype start = QByteArray('\n' + text).indexOf('\n' + name + ' ');
    return start < 0 ? 0 : std::strtoll(text.constData() + start + name.size(), nullptr, 10);
}

/// Systemd marks what it delegates. By hand, a cgroup is delegated by giving it to a user who does not own
/// the one above. That root can write to a cgroup means nothing.
bool wasHandedOver(const QString& folder)
{
    for (const char* mark : {"user.delegate", "trusted.delegate"}) {
        if (char value = 0; ::getxattr(QFile::encodeName(folder), mark, &value, 1) == 1 && value == '1')
            return true;
    }
    const uid_t user = ::geteuid();
    return user != 0 && QFileInfo(folder).ownerId() == user && QFileInfo(folder + "/..").ownerId() != user;
}

std::optional<QString> delegatedFolder()
{
    const QByteArray membership = controlText("/proc/self/cgroup").trimmed().split('\n').last();
    const QString folder = kCgroupMount + QFile::decodeName(membership.mid(3));
    struct statfs system = {};
    const bool isOurs
        = membership.startsWith("0::/") && ::statfs(QFile::encodeName(folder), &system) == 0
          && system.f_type == CGROUP2_SUPER_MAGIC && wasHandedOver(folder)
          && controlText(folder + "/cgroup.procs").trimmed() == QByteArray::number(::getpid())
          && controlText(folder + "/cgroup.controllers").trimmed().split(' ').contains("memory");
    return isOurs ? std::optional(folder) : std::nullopt;
}

/// A cgroup can hand a controller down only once it holds no process itself.
Result<> takeOver(const QString& folder)
{
    if (::mkdir(QFile::encodeName(folder + "/executor"), 0755) != 0 && errno != EEXIST)
        return failWithErrno(ErrorCode::CellUnavailable, "Cannot make a cgroup in " + folder);
    TRY(setControl(folder + "/executor/cgroup.procs", "0"));
    return setControl(folder + "/cgroup.subtree_control", "+memory");
}

/// Empty if there is none.
const QString& cellsParent()
{
    static const QString parent = [] {
        const auto folder = delegatedFolder();
        const auto taken = folder ? takeOver(*folder) : Result<>();
        if (!taken)
            qWarning("The delegated cgroup cannot be used. %s", qUtf8Printable(taken.error().message));
        return folder && taken ? *folder : QString();
    }();
    return parent;
}

/// A cgroup cannot be removed while its processes are still dying, so each is tried again with later ones.
void removeWhenEmpty(const QString& path)
{
    static std::mutex mutex;
    static auto& spent = *new QStringList; // Cells may still be ending as the program exits.
    const std::scoped_lock lock(mutex);
    spent.append(path);
    spent.removeIf(
        [](const QString& each) { return ::rmdir(QFile::encodeName(each)) == 0 || errno != EBUSY; });
}

Failure uncappable(const Error& cause)
{
    return fail(ErrorCode::CellUnavailable,
                "A cell's memory could not be capped, so nothing was run. " + cause.message);
}

} // namespace

bool Cgroup::isDelegated()
{
    return !cellsParent().isEmpty();
}

Cgroup::~Cgroup()
{
    if (!m_path.isEmpty())
        removeWhenEmpty(m_path);
}

Result<> Cgroup::make()
{
    if (!isDelegated())
        return {};
    const auto made = [this, path = QString(cellsParent() + '/' + newId("cell"))]() -> Result<> {
        if (::mkdir(QFile::encodeName(path), 0755) != 0)
            return failWithErrno(ErrorCode::CellUnavailable, "Cannot make " + path);
        m_path = path;
        m_entrance = TRY(File::open(path + "/cgroup.procs", O_WRONLY));
        m_events = TRY(File::open(path + "/memory.events", O_RDONLY));
        m_statistics = TRY(File::open(path + "/memory.stat", O_RDONLY));
        const QString swap = path + "/memory.swap.max"; // Swap would be a way past the cap.
        return QFile::exists(swap) ? setControl(swap, "0") : Result<>();
    }();
    return made ? made : uncappable(made.error());
}

Result<> Cgroup::allowMore(qint64 bytes) const
{
    if (m_path.isEmpty())
        return {};
    const qint64 held = controlText(m_path + "/memory.current").trimmed().toLongLong();
    const auto capped = setControl(m_path + "/memory.max", QByteArray::number(held + bytes));
    return capped ? capped : uncappable(capped.error());
}

qint64 Cgroup::timesCapped() const
{
    return counterIn(controlText(m_events), "oom");
}

qint64 Cgroup::kernelBytes() const
{
    // Not the caches that the kernel can drop, nor the page tables, which are counted with each process.
    const QByteArray text = controlText(m_statistics);
    const qint64 kept
        = counterIn(text, "kernel") - counterIn(text, "slab_reclaimable") - counterIn(text, "pagetables");
    return counterIn(text, "sock") + std::max(kept, counterIn(text, "slab_unreclaimable"));
}

} // namespace countersign
