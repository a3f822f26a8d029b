#include "sandbox/Seccomp.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>

namespace countersign {
namespace {

// Left out on purpose: namespaces, mounts, tracing, keyrings, BPF and io_uring, which widen the kernel's
// attack surface; and memfd_create and System V IPC, which hold memory that the watchdog cannot see.
constexpr const char* kAllowedCalls
    = "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile "
      "copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl flock "
      "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
      "getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir rename renameat renameat2 link linkat "
      "symlink symlinkat unlink unlinkat mknod mknodat "
      "umask truncate ftruncate fallocate fadvise64 fsync fdatasync "
      "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr "
      "brk munmap mremap mprotect madvise msync membarrier "
      "fork vfork execve exit exit_group wait4 waitid kill tkill tgkill arch_prctl set_tid_address "
      "set_robust_list rseq futex sched_yield sched_getaffinity sched_getparam sched_getscheduler "
      "sched_get_priority_max sched_get_priority_min getcpu getpriority "
      "getpid getppid gettid getpgid getpgrp setpgid getsid setsid getuid geteuid getgid getegid "
      "getresuid getresgid getgroups capget getrlimit setrlimit prlimit64 getrusage times uname sysinfo "
      "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack "
      "restart_syscall pause alarm getitimer setitimer timer_create timer_settime timer_gettime "
      "timer_delete timerfd_create timerfd_settime timerfd_gettime nanosleep clock_nanosleep "
      "clock_gettime clock_getres gettimeofday time getrandom "
      "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
      "eventfd eventfd2 socketpair bind listen accept accept4 connect shutdown getsockname getpeername "
      "getsockopt setsockopt sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg";

// With these a process can only take rights away from itself.
constexpr const char* kLandlockCalls = "landlock_create_ruleset landlock_add_rule landlock_restrict_self";

// An owner may make these on a file that is open only for reading, and Landlock does not stop them. By ioctl
// it can set the file's flags, or have fs-verity make it read-only for good.
constexpr const char* kOwnerCalls
    = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat ioctl";

// What Chromium needs besides, most of it to confine its own renderers.
constexpr const char* kBrowserCalls
    = "clone unshare chroot seccomp capset setresuid setresgid setpriority inotify_init "
      "inotify_init1 inotify_add_watch inotify_rm_watch sched_setaffinity sched_setscheduler mincore "
      "rt_tgsigqueueinfo readahead";

constexpr scmp_datum_t kNamespaceFlags = CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET
                                         | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;

} // namespace

Result<File> compileSeccompFilter(Guest guest, Isolation isolation)
{
    // "Not implemented" makes libraries fall back to older calls, as from clone3 to clone.
    const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                        seccomp_release);
    bool built = filter != nullptr;
    const auto allow = [&](const char* name, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        const int call = seccomp_syscall_resolve_name(name);
        built = built
                && seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call, conditions.size(),
                                          conditions.begin())
                       == 0;
    };

    for (const QByteArray& name : QByteArray(kAllowedCalls).split(' '))
        allow(name.constData());
    for (const QByteArray& name :
         QByteArray(guest == Guest::Inspector ? kLandlockCalls : kOwnerCalls).split(' '))
        allow(name.constData());
    if (guest == Guest::Inspector) {
        for (const scmp_datum_t request : {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, TCGETS})
            allow("ioctl", {{1, SCMP_CMP_EQ, request, 0}});
    }
    if (guest != Guest::BrowserWithOwnSandbox) {
        allow("clone", {{0, SCMP_CMP_MASKED_EQ, kNamespaceFlags, 0}});
    } else {
        for (const QByteArray& name : QByteArray(kBrowserCalls).split(' '))
            allow(name.constData());
        for (const scmp_datum_t option : {PR_GET_DUMPABLE, PR_SET_DUMPABLE, PR_GET_SECCOMP, PR_SET_SECCOMP,
                                          PR_GET_NO_NEW_PRIVS, PR_SET_NO_NEW_PRIVS})
            allow("prctl", {{0, SCMP_CMP_EQ, option, 0}});
    }
    if (isolation == Isolation::Gvisor) {
        allow("mmap"); // All of its guest's memory is in one file, which is measured.
    } else {
        // Nor can the watchdog see huge pages, or those that are both shared and anonymous.
        for (const scmp_datum_t flag : {MAP_SHARED, MAP_ANONYMOUS})
            allow("mmap", {{3, SCMP_CMP_MASKED_EQ, flag | MAP_HUGETLB, 0}});
    }
    // With no allowance in RLIMIT_NICE, this can only make a process of the cell's own nicer.
    allow("setpriority", {{0, SCMP_CMP_EQ, PRIO_PROCESS, 0}});
    // The network namespace confines these families. Others, such as vsock, reach past it.
    for (const scmp_datum_t family : {AF_UNIX, AF_INET, AF_INET6})
        allow("socket", {{0, SCMP_CMP_EQ, family, 0}});
    // Not PR_SET_PDEATHSIG, with which a cell could outlive the executor.
    for (const scmp_datum_t option : {PR_SET_NAME, PR_GET_NAME, PR_CAPBSET_READ})
        allow("prctl", {{0, SCMP_CMP_EQ, option, 0}});

    File program = TRY(File::inMemory({}));
    if (!built || seccomp_export_bpf(filter.get(), program.descriptor()) != 0)
        return fail(ErrorCode::CellUnavailable, "The seccomp filter for cells could not be built.");
    return program;
}

} // namespace countersign
