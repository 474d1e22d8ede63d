/* Preloaded into koga, this makes the file system fail as DISK_FAULT says:
 *
 *   no-sync   every sync is refused, as SMB does on macOS
 *   no-locks  every lock is refused, as NFS without its lock service does
 *   stale     every seventh read of a Parquet file fails with ESTALE, up to DISK_FAULT_AT times
 *   broken    every read of a Parquet file fails with EIO
 *   kill      the process is killed before its DISK_FAULT_AT'th sync, rename, link or unlink
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int steps, reads;

static int is(const char *fault) { return strcmp(getenv("DISK_FAULT"), fault) == 0; }

static int at(void) { return atoi(getenv("DISK_FAULT_AT")); }

static int step(void) {
    if (is("kill") && ++steps == at()) raise(SIGKILL);
    return 0;
}

static int sync_error(void) { return is("no-sync") ? ENOTSUP : step(); }

static int read_error(int fd) {
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, ".parquet")) return 0;
    if (is("stale") && ++reads % 7 == 0 && ++steps <= at()) return ESTALE;
    return is("broken") ? EIO : 0;
}

#define WRAP(type, name, error, parameters, ...)                          \
    type name parameters {                                                \
        int code = error;                                                 \
        if (code) return errno = code, -1;                                \
        return ((type(*) parameters)dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
    }

WRAP(int, fsync, sync_error(), (int fd), fd)
WRAP(int, fdatasync, sync_error(), (int fd), fd)
WRAP(int, flock, is("no-locks") ? ENOLCK : 0, (int fd, int how), fd, how)
WRAP(int, rename, step(), (const char *from, const char *to), from, to)
WRAP(int, unlinkat, step(), (int dir, const char *name, int flags), dir, name, flags)
WRAP(int, linkat, step(), (int a, const char *from, int b, const char *to, int flags), a, from, b, to, flags)
WRAP(ssize_t, read, read_error(fd), (int fd, void *into, size_t size), fd, into, size)
WRAP(ssize_t, pread64, read_error(fd), (int fd, void *into, size_t size, off64_t from), fd, into, size, from)
