/* POSIX: files and folders. These use descriptors, because stdio loses data on interrupted calls
 * and on streams that are set not to block. */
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

/* Whether a read or a write would go through, after waiting for that or not. On macOS, poll does
 * not work for a terminal, and select does. Only poll takes a descriptor of any size. */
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

/* After a failed call: whether to make it again, having waited if the stream was not ready. */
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
    /* On macOS, fsync leaves the bytes in the drive's cache. Not every file system has this. */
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

/* The path of `name` in the folder that holds `path`. */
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

/* ---- Replacing a file whole ---- */

static bool copy_owner_and_mode(File file, const struct stat *old) {
    /* Only root may give a file away, and a group may be closed to us too. */
    bool owned =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    (void)owned;
    return fchmod(file, old->st_mode & 07777) == 0;
}

/* Where a file's next contents are written first. The name follows from the file's own, so a draft
 * that a kill left behind is found again. Only the holder of the file's lock touches it. */
static bool find_draft(const char *path, char target[PATH_MAX], char draft[PATH_MAX]) {
    if (!realpath(path, target)) return false;
    unsigned long long hash = 0;
    for (const char *at = strrchr(target, '/'); *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    char name[32];
    snprintf(name, sizeof name, ".update-%016llx", hash);
    return path_beside(target, name, draft);
}

/* Writes the draft, renames it over the file, and returns it, still open. It is locked before it
 * gets the name, so that our turn has no gap. */
static File replace(const char *path, const char *bytes, size_t size) {
    char target[PATH_MAX], draft[PATH_MAX];
    struct stat old;
    if (!find_draft(path, target, draft) || stat(target, &old) != 0) return NO_FILE;

    /* Signals wait, since one would leave the draft behind. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    File file = posix_make_private(open(draft, O_RDWR | O_CREAT | O_EXCL, 0600));
    if (file >= 0 && file_write(file, bytes, size) && copy_owner_and_mode(file, &old) &&
        file_sync(file) && file_lock(file, LOCK_EXCLUSIVE) && rename(draft, target) == 0) {
        path_sync(target);
    } else {
        int cause = errno;
        file_close(file);
        file = NO_FILE;
        unlink(draft);
        errno = cause;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return file;
}

/* The lock is on the file itself, so a missing one is created empty. `lock` is the same descriptor
 * as `file`, or NO_FILE if we may only read. */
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
        /* While we waited, the process before us may have replaced or removed the file. */
        if (opened && path_status(path, &named) && file_is_same(&locked, &named)) {
            held->missing &= locked.size == 0;
            char target[PATH_MAX], draft[PATH_MAX];
            if (find_draft(path, target, draft)) unlink(draft);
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
