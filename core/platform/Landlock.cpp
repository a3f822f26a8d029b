#include "platform/Landlock.h"

#include "platform/File.h"

#include <QFile>

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace countersign {

namespace {

// Older headers lack these two.
constexpr quint64 kRightToMove = 1ULL << 13;
constexpr quint64 kRightToTruncate = 1ULL << 14;
constexpr long kVersionWithTruncate = 3;

long landlockVersion()
{
    return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

/// Takes away the rights that are `handled`, but for those `granted` on `paths`.
bool restrictSelf(quint64 handled, quint64 granted, const QStringList& paths)
{
    const landlock_ruleset_attr ruleset{handled};
    const File rules(static_cast<int>(::syscall(SYS_landlock_create_ruleset, &ruleset, sizeof ruleset, 0)));
    for (const QString& path : paths) {
        const File place(::open(QFile::encodeName(path).constData(), O_PATH | O_CLOEXEC));
        const landlock_path_beneath_attr rule{granted, place.descriptor()};
        if (place.isOpen())
            ::syscall(SYS_landlock_add_rule, rules.descriptor(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    // Landlock refuses unless this is set. In a cell it is already, and the call is not allowed.
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return ::syscall(SYS_landlock_restrict_self, rules.descriptor(), 0) == 0;
}

} // namespace

Result<> confineToReading(const QStringList& paths)
{
    constexpr quint64 kEveryRightOfVersion1 = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
    const long version = landlockVersion();
    const quint64 handled = kEveryRightOfVersion1 | (version >= kVersionWithTruncate ? kRightToTruncate : 0);
    if (version >= 1 && !restrictSelf(handled, LANDLOCK_ACCESS_FS_READ_FILE, paths))
        return failWithErrno(ErrorCode::Internal, "Cannot confine this process");
    return {};
}

bool confineWritingTo(const QStringList& folders)
{
    constexpr quint64 kRights = LANDLOCK_ACCESS_FS_WRITE_FILE | kRightToMove | kRightToTruncate;
    return landlockVersion() >= kVersionWithTruncate && restrictSelf(kRights, kRights, folders);
}

} // namespace countersign
