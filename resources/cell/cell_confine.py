"""Confines a process as bubblewrap does, for the two kinds that bubblewrap does not start: a warm kernel, and the
first process under gVisor. Run as a program, it is the latter, and becomes the command that it is given."""
import ctypes
import errno
import os
import resource
import struct
import sys

CLONE_NEWUSER = 0x10000000
PR_SET_SECCOMP, PR_CAPBSET_DROP, PR_SET_NO_NEW_PRIVS = 22, 24, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522
CELL_USER = 1000

libc = ctypes.CDLL(None, use_errno=True)


def must(name: str, *arguments: object) -> None:
    words = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    if getattr(libc, name)(*words) != 0:
        raise OSError(ctypes.get_errno(), f"{name} failed: {os.strerror(ctypes.get_errno())}")


def confine(seccomp_filter: bytes, threads: int, open_files: int) -> None:
    """Entering a user namespace gives every capability in it. After this there are none, and no way back to any."""
    for kind, limit in {resource.RLIMIT_NPROC: threads, resource.RLIMIT_NOFILE: open_files,
                        resource.RLIMIT_CORE: 0}.items():
        resource.setrlimit(kind, (limit, limit))
    for capability in range(64):
        try:
            must("prctl", PR_CAPBSET_DROP, capability, 0, 0, 0)
        except OSError as error:
            if error.errno != errno.EINVAL or capability == 0:  # The kernel has no more.
                raise
    must("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))
    must("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    instructions = ctypes.create_string_buffer(seccomp_filter)
    must("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
         struct.pack("HP", len(seccomp_filter) // 8, ctypes.addressof(instructions)), 0, 0)


def main() -> None:
    threads, open_files, *command = sys.argv[1:]
    must("unshare", CLONE_NEWUSER)  # Rootless gVisor knows one user only, its root.
    for name in ("uid_map", "gid_map"):
        with open(f"/proc/self/{name}", "w") as mapping:
            mapping.write(f"{CELL_USER} 0 1")
    with open("/cell/filter.bpf", "rb") as file:
        confine(file.read(), int(threads), int(open_files))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
