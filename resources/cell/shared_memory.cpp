// Loaded into every program in a namespace cell. The kernel keeps an anonymous shared mapping's pages where
// the watchdog cannot count them, so the seccomp filter refuses those. This gives a program that asks for one
// a nameless file in /dev/shm, which behaves the same. It is a convenience: the filter is the wall.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>

namespace {

void* askKernel(void* address, size_t length, long protection, long flags, long descriptor, off_t offset)
{
    const long mapped = ::syscall(SYS_mmap, address, length, protection, flags, descriptor, offset);
    return reinterpret_cast<void*>(mapped); // NOLINT(performance-no-int-to-ptr)
}

void* mapAnonymous(void* address, size_t length, int protection, int flags)
{
    if ((flags & MAP_SHARED) == 0)
        return askKernel(address, length, protection, flags | MAP_ANONYMOUS, -1, 0);
    const int file = ::open("/dev/shm", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return MAP_FAILED;
    void* mapped = ::ftruncate(file, static_cast<off_t>(length)) == 0
                       ? askKernel(address, length, protection, flags & ~MAP_ANONYMOUS, file, 0)
                       : MAP_FAILED;
    ::close(file);
    return mapped;
}

/// A cell's /dev/zero is the host's /dev/full, which reads the same and cannot be mapped.
bool isZeroDevice(int descriptor)
{
    struct stat file = {};
    return ::fstat(descriptor, &file) == 0 && S_ISCHR(file.st_mode) && file.st_rdev == makedev(1, 7);
}

} // namespace

extern "C" void* mmap(void* addr, size_t len, int prot, int flags, int fd, off_t offset) noexcept
{
    if ((flags & MAP_ANONYMOUS) != 0)
        return mapAnonymous(addr, len, prot, flags);
    void* mapped = askKernel(addr, len, prot, flags, fd, offset);
    const bool wantsZeros = mapped == MAP_FAILED && errno == ENODEV && isZeroDevice(fd);
    return wantsZeros ? mapAnonymous(addr, len, prot, flags) : mapped;
}

extern "C" void* mmap64(void* addr, size_t len, int prot, int flags, int fd, off64_t offset) noexcept
    __attribute__((alias("mmap")));
