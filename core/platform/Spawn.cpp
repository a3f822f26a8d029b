#include "platform/Spawn.h"

#include <QFile>

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace countersign {

Result<pid_t> spawnProgram(const QStringList& command, const File& input, const File& output,
                           const File& errors)
{
    QByteArrayList words;
    for (const QString& word : command)
        words << QFile::encodeName(word);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](QByteArray& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int error = ::posix_spawn(&pid, pointers.front(), &actions, &attributes, pointers.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error == 0)
        return pid;
    errno = error;
    return failWithErrno(ErrorCode::Internal, "Cannot run " + command.first());
}

} // namespace countersign
