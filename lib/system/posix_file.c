/* system.h for POSIX: files and folders. The code uses file descriptors, because stdio loses data
 * when a call is interrupted or a stream is non-blocking. */
#include "system/posix.h"

#include <dirent.h>
#include <limits.h>
#include <sys/select.h>
#include <sys/stat.h>

/* ---- Files and streams ---- */

int posix_make_private(int descriptor) {
    if (descriptor < 0) return -1;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    file_close(descriptor);
    return moved;
}

static File open_private(const char *path, int flags) {
    File file;
    do
        file = open(path, flags | O_CLOEXEC, 0666);
    while (file < 0 && errno == EINTR);
    return file > STDERR_FILENO ? file : posix_make_private(file);
}

File file_open(const char *path, OpenMode mode) {
    static const int flags[] = {
        [OPEN_READ] = O_RDONLY,
        [OPEN_APPEND] = O_RDWR | O_CREAT | O_APPEND,
        [OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
        [OPEN_STREAM] = O_WRONLY,
    };
    File file = open_private(path, flags[mode]);
    FileStatus status;
    if (file < 0 || !file_status(file, &status) || status.kind != KIND_FOLDER) return file;
    close(file);
    errno = EISDIR;
    return NO_FILE;
}

File file_open_temporary(void) {
    FILE *stream = tmpfile();
    if (!stream) return NO_FILE;
    File file = posix_make_private(dup(fileno(stream)));
    if (file >= 0) fcntl(file, F_SETFL, O_APPEND);
    fclose(stream);
    return file;
}

void file_close(File file) {
    int cause = errno;
    if (file >= 0) close(file);
    errno = cause;
}

/* Returns whether a read (POLLIN) or a write (POLLOUT) can go ahead. With `wait`, it waits until
 * one can.
 *
 * poll is tried first, because select cannot take a large descriptor. On macOS, poll rejects a
 * terminal with POLLNVAL, so select is the fallback. */
static bool is_ready(File file, short event, bool wait) {
    struct pollfd watched = {.fd = file, .events = event};
    if (poll(&watched, 1, wait ? -1 : 0) <= 0) return false;
    if (!(watched.revents & POLLNVAL) || file >= FD_SETSIZE) return true;
    fd_set files;
    FD_ZERO(&files);
    FD_SET(file, &files);
    return select(file + 1, event == POLLIN ? &files : NULL, event == POLLOUT ? &files : NULL, NULL,
                  wait ? NULL : &(struct timeval){0}) > 0;
}

/* Returns whether a failed read or write should be tried again. If the stream is non-blocking and
 * was not ready, this first waits until it is. */
static bool may_retry(File file, short event) {
    return errno == EAGAIN ? is_ready(file, event, true) || errno == EINTR : errno == EINTR;
}

ptrdiff_t file_read(File file, char *bytes, size_t capacity) {
    for (;;) {
        ssize_t size = read(file, bytes, capacity);
        if (size >= 0 || !may_retry(file, POLLIN)) return size;
    }
}

bool file_write(File file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (!may_retry(file, POLLOUT))
            return false;
    }
    return true;
}

bool file_rewind(File file) { return lseek(file, 0, SEEK_SET) == 0; }

bool file_truncate(File file, uint64_t size) {
    while (ftruncate(file, (off_t)size) != 0)
        if (errno != EINTR) return false;
    return true;
}

bool file_sync(File file) {
#ifdef F_FULLFSYNC
    /* On macOS, fsync leaves the bytes in the drive's cache, and F_FULLFSYNC flushes that too. Not
     * every file system supports it, so fsync is the fallback. */
    if (fcntl(file, F_FULLFSYNC) == 0) return true;
    if (errno == EIO || errno == ENOSPC) return false;
#endif
    while (fsync(file) != 0)
        if (errno != EINTR) return false;
    return true;
}

bool file_lock(File file, LockMode mode) {
    struct flock lock = {.l_type = (short)(mode == LOCK_SHARED ? F_RDLCK : F_WRLCK),
                         .l_whence = SEEK_SET};
    while (fcntl(file, mode == LOCK_TRY ? F_SETLK : F_SETLKW, &lock) != 0) {
        if (errno == EACCES) errno = EAGAIN;
        if (errno != EINTR) return false;
    }
    return true;
}

bool file_is_terminal(File file) { return isatty(file); }

bool file_may_wait(File file) {
    struct stat found;
    return fstat(file, &found) != 0 || S_ISFIFO(found.st_mode) || S_ISSOCK(found.st_mode) ||
           isatty(file);
}

bool file_is_ready(File file) { return is_ready(file, POLLIN, false); }

/* ---- Paths and folders ---- */

static bool describe(const struct stat *found, FileStatus *status) {
    FileKind kind = S_ISREG(found->st_mode)   ? KIND_ORDINARY
                    : S_ISDIR(found->st_mode) ? KIND_FOLDER
                                              : KIND_OTHER;
    *status = (FileStatus){kind, (uint64_t)found->st_size, (uint64_t)found->st_dev, found->st_ino};
    return true;
}

bool path_status(const char *path, FileStatus *status) {
    struct stat found;
    return stat(path, &found) == 0 && describe(&found, status);
}

bool file_status(File file, FileStatus *status) {
    struct stat found;
    return fstat(file, &found) == 0 && describe(&found, status);
}

bool path_is_readable(const char *path) { return access(path, R_OK) == 0; }

/* Builds the path of a file called `name` in the same folder as `path`. */
static bool path_beside(const char *path, const char *name, char beside[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    int size =
        snprintf(beside, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
    if (size >= PATH_MAX) errno = ENAMETOOLONG;
    return size < PATH_MAX;
}

void path_sync(const char *path) {
    char name[PATH_MAX];
    File folder = path_beside(path, ".", name) ? open_private(name, O_RDONLY) : NO_FILE;
    if (folder >= 0) file_sync(folder);
    file_close(folder);
}

void path_make_folders(const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0700) == 0) path_sync(folder);
    }
}

bool folder_list(const char *path, void (*visit)(void *context, const char *name), void *context) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    int cause = errno;
    closedir(folder);
    errno = cause;
    return cause == 0;
}

/* ---- Replacing a file atomically ---- */

static bool copy_owner_and_mode(File file, const struct stat *old) {
    /* Keep the owner and group if we can, or else just the group. Failure is not an error, since
     * only root may change a file's owner, and we may not belong to its group. */
    bool owned =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    (void)owned;
    return fchmod(file, old->st_mode & 07777) == 0;
}

/* Resolves the links in `path` to get `target`, and names the temporary file that will replace it.
 *
 * The temporary name is a hash of the target's name, so a later run can find and remove a file that
 * a kill left behind. A fixed name is safe because only the holder of the lock uses it. */
static bool find_temporary(const char *path, char target[PATH_MAX], char temporary[PATH_MAX]) {
    if (!realpath(path, target)) return false;
    unsigned long long hash = 0;
    for (const char *at = strrchr(target, '/'); *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    char name[32];
    snprintf(name, sizeof name, ".update-%016llx", hash);
    return path_beside(target, name, temporary);
}

/* Writes the temporary file, renames it over the target, and returns it still open. Returns NO_FILE
 * on failure. The new file is locked before the rename, so no other process can slip in before our
 * turn ends. */
static File replace(const char *path, const char *bytes, size_t size) {
    char target[PATH_MAX], temporary[PATH_MAX];
    struct stat old;
    if (!find_temporary(path, target, temporary) || stat(target, &old) != 0) return NO_FILE;

    /* Block signals, since one that ended the program would leave the temporary file behind. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    File file = posix_make_private(open(temporary, O_RDWR | O_CREAT | O_EXCL, 0600));
    if (file >= 0 && file_write(file, bytes, size) && copy_owner_and_mode(file, &old) &&
        file_sync(file) && file_lock(file, LOCK_EXCLUSIVE) && rename(temporary, target) == 0) {
        path_sync(target);
    } else {
        int cause = errno;
        file_close(file);
        file = NO_FILE;
        unlink(temporary);
        errno = cause;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return file;
}

/* Makes one attempt to open and lock the file. The lock is on the file itself, so a missing file is
 * created empty, and locked_close removes it again. `lock` ends up as the same descriptor as
 * `file`, or as NO_FILE if we may only read. */
static bool open_and_lock(LockedFile *held, FileStatus *status) {
    held->missing = !path_status(held->path, status);
    errno = !held->missing && status->kind == KIND_FOLDER ? EISDIR : EINVAL;
    if (!held->missing && status->kind != KIND_ORDINARY) return false;
    held->lock = held->file = open_private(held->path, O_RDWR | O_CREAT);
    if (held->file < 0 && !held->missing) held->file = open_private(held->path, O_RDONLY);
    return held->file >= 0 &&
           file_lock(held->file, held->lock >= 0 ? LOCK_EXCLUSIVE : LOCK_SHARED) &&
           file_status(held->file, status);
}

bool locked_open(LockedFile *held, const char *path) {
    for (;;) {
        *held = (LockedFile){.path = path, .file = NO_FILE, .lock = NO_FILE};
        FileStatus locked, named;
        bool opened = open_and_lock(held, &locked);
        /* While we waited for the lock, its holder may have replaced or removed the file. Our lock
         * would then be on a stale file, so start again unless the path still names this one. */
        if (opened && path_status(path, &named) && file_is_same(&locked, &named)) {
            held->missing &= locked.size == 0;
            char target[PATH_MAX], temporary[PATH_MAX];
            if (find_temporary(path, target, temporary)) unlink(temporary);
            return true;
        }
        held->missing = false;
        locked_close(held);
        if (!opened) return false;
    }
}

bool locked_replace(LockedFile *held, const char *bytes, size_t size) {
    errno = EACCES;
    File file = held->lock >= 0 ? replace(held->path, bytes, size) : NO_FILE;
    if (file < 0) return false;
    file_close(held->file);
    *held = (LockedFile){.path = held->path, .file = file, .lock = file};
    return true;
}

void locked_close(LockedFile *held) {
    char target[PATH_MAX];
    int cause = errno;
    if (held->missing && realpath(held->path, target)) unlink(target);
    errno = cause;
    file_close(held->file);
    *held = (LockedFile){.file = NO_FILE, .lock = NO_FILE};
}
