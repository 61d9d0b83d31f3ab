/* system.h for Windows: files and folders. file_open lets other processes read, write and rename a
 * file while we have it open, as they can on POSIX. */
#include "system/windows.h"

enum { PATH_SIZE = 4096, ASCII_NAME_SIZE = 64 };

/* ---- Paths ---- */

/* Converts a path to an absolute one in UTF-16, and leaves room to append a short name. A path that
 * comes near the traditional limit of 260 characters gets the \\?\ prefix, which lifts that
 * limit. */
static bool widen_path(const char *path, wchar_t wide[PATH_SIZE]) {
    wchar_t given[PATH_SIZE], full[PATH_SIZE - 2 * ASCII_NAME_SIZE];
    if (!windows_check(MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_SIZE))) return false;
    DWORD size = GetFullPathNameW(given, ARRAYSIZE(full), full, NULL);
    errno = size == 0 ? ENOENT : ENAMETOOLONG;
    if (size == 0 || size >= ARRAYSIZE(full)) return false;
    bool plain = size < MAX_PATH - ASCII_NAME_SIZE || wcsncmp(full, L"\\\\?\\", 4) == 0;
    bool shared = full[0] == '\\'; /* \\server\share becomes \\?\UNC\server\share */
    wcscpy(wide, plain ? L"" : shared ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide, full + (!plain && shared));
    return true;
}

static File open_wide(const wchar_t *path, DWORD access, DWORD creation, DWORD flags) {
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    File file = file_of(CreateFileW(path, access, sharing, NULL, creation, flags, NULL));
    windows_check(file != NO_FILE);
    return file;
}

/* Opens a file or folder without access to its contents, to query its properties. */
static File open_to_ask(const wchar_t *path) {
    return open_wide(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/* ---- Files ---- */

File file_open(const char *path, OpenMode mode) {
    static const struct {
        DWORD access, creation;
    } modes[] = {
        [OPEN_READ] = {GENERIC_READ, OPEN_EXISTING},
        [OPEN_APPEND] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS},
        [OPEN_NEW] = {GENERIC_WRITE, CREATE_NEW},
        [OPEN_STREAM] = {GENERIC_WRITE, OPEN_EXISTING},
    };
    wchar_t wide[PATH_SIZE];
    if (!widen_path(path, wide)) return NO_FILE;
    File file = open_wide(wide, modes[mode].access, modes[mode].creation, 0);
    if (file != NO_FILE) return file;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        errno = EISDIR;
    return NO_FILE;
}

/* Appends `start` and then `number` in hexadecimal to a path. */
static void add_name(wchar_t *path, const wchar_t *start, uint64_t number) {
    swprintf(path + wcslen(path), ASCII_NAME_SIZE, L"%ls%08x%08x", start, (unsigned)(number >> 32),
             (unsigned)number);
}

File file_open_temporary(void) {
    wchar_t path[PATH_SIZE];
    if (!windows_check(GetTempPathW(MAX_PATH + 1, path))) return NO_FILE;
    add_name(path, L"2048-engine-", system_entropy());
    return open_wide(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

void file_close(File file) {
    if (file > STANDARD_ERROR) CloseHandle(handle_of(file));
}

static bool seek(File file, uint64_t place) {
    LARGE_INTEGER offset = {.QuadPart = (LONGLONG)place};
    return windows_check(SetFilePointerEx(handle_of(file), offset, NULL, FILE_BEGIN));
}

bool file_rewind(File file) { return seek(file, 0); }

bool file_truncate(File file, uint64_t size) {
    return seek(file, size) && windows_check(SetEndOfFile(handle_of(file)));
}

bool file_sync(File file) { return windows_check(FlushFileBuffers(handle_of(file))); }

/* Locks on Windows are mandatory: other processes cannot read locked bytes. To get an advisory
 * lock, we lock one byte far past the end of the file.
 *
 * Any lock that we already hold is released first. On POSIX a new lock replaces the old one, but
 * here it would wait for it. */
bool file_lock(File file, LockMode mode) {
    OVERLAPPED place = {.OffsetHigh = 1 << 30};
    DWORD flags = (mode == LOCK_SHARED ? 0 : LOCKFILE_EXCLUSIVE_LOCK) |
                  (mode == LOCK_TRY ? LOCKFILE_FAIL_IMMEDIATELY : 0);
    UnlockFileEx(handle_of(file), 0, 1, 0, &place);
    return windows_check(LockFileEx(handle_of(file), flags, 0, 1, 0, &place));
}

bool file_status(File file, FileStatus *status) {
    *status = (FileStatus){.kind = KIND_OTHER};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return true;
    BY_HANDLE_FILE_INFORMATION found;
    if (!windows_check(GetFileInformationByHandle(handle_of(file), &found))) return false;
    *status = (FileStatus){
        found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER : KIND_ORDINARY,
        (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow, found.dwVolumeSerialNumber,
        (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
    return true;
}

/* ---- Paths and folders ---- */

bool path_status(const char *path, FileStatus *status) {
    wchar_t wide[PATH_SIZE];
    if (!widen_path(path, wide)) return false;
    *status = (FileStatus){.kind = KIND_OTHER};
    if (wcsncmp(wide, L"\\\\.\\", 4) == 0) return true; /* a device or a named pipe */
    File file = open_to_ask(wide);
    bool found = file != NO_FILE && file_status(file, status);
    file_close(file);
    return found;
}

/* A lack of permission shows only when the file is opened. */
bool path_is_readable(const char *path) { return path_status(path, &(FileStatus){0}); }

/* There is nothing to do, since Windows syncs a file's name together with the file. */
void path_sync(const char *path) { (void)path; }

/* New folders inherit the permissions of their parent, and the data folder is already private. */
void path_make_folders(const char *path) {
    wchar_t wide[PATH_SIZE];
    if (!widen_path(path, wide)) return;
    for (wchar_t *slash = wide; (slash = wcschr(slash + 1, '\\'));) {
        *slash = '\0';
        CreateDirectoryW(wide, NULL);
        *slash = '\\';
    }
}

bool folder_list(const char *path, void (*visit)(void *context, const char *name), void *context) {
    wchar_t pattern[PATH_SIZE];
    if (!widen_path(path, pattern)) return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == '\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return windows_check(GetLastError() == ERROR_FILE_NOT_FOUND);
    do {
        char name[3 * MAX_PATH];
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) visit(context, name);
    } while (FindNextFileW(search, &entry));
    bool whole = windows_check(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return whole;
}

/* ---- Replacing a file atomically ---- */

/* Finds the canonical path of an existing file or folder, with all links resolved. */
static bool resolve(const wchar_t *path, wchar_t target[PATH_SIZE]) {
    enum { ROOM = PATH_SIZE - MAX_PATH - ASCII_NAME_SIZE };
    File file = open_to_ask(path);
    if (file == NO_FILE) return false;
    DWORD size = GetFinalPathNameByHandleW(handle_of(file), target, ROOM, 0);
    file_close(file);
    /* Some drives, such as RAM disks, cannot give a canonical path. Use the path as it is. */
    if (size == 0 || size >= ROOM) wcscpy(target, path);
    return true;
}

/* Creates a file with the permissions of `old`, and with its hidden and encrypted attributes. */
static File create_like(const wchar_t *path, const wchar_t *old) {
    DWORD descriptor[2048];
    SECURITY_ATTRIBUTES security = {sizeof security, descriptor, FALSE};
    bool known = GetFileSecurityW(old, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor,
                                  &(DWORD){0});
    DWORD attributes = GetFileAttributesW(old) & (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_ENCRYPTED);
    File file = file_of(CreateFileW(path, GENERIC_WRITE, 0, known ? &security : NULL, CREATE_NEW,
                                    attributes, NULL));
    windows_check(file != NO_FILE);
    return file;
}

/* Renames `from` over `to`, and retries for about two seconds. Windows refuses while anyone has
 * `to` open, as a virus scanner or another engine may for a moment. */
static bool rename_over(const wchar_t *from, const wchar_t *to) {
    for (int tries = 200;
         !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); Sleep(10)) {
        windows_check(false);
        if ((errno != EACCES && errno != EBUSY) || --tries == 0) return false;
    }
    return true;
}

/* Finds the canonical path of a file that need not exist yet. For a missing file, that is the
 * canonical path of its folder followed by the file's name. */
static bool find_target(const char *path, wchar_t target[PATH_SIZE]) {
    wchar_t given[PATH_SIZE], folder[PATH_SIZE];
    if (!widen_path(path, given)) return false;
    if (resolve(given, target)) return true;
    wchar_t *last = wcsrchr(wcscpy(folder, given), '\\') + 1;
    *last = '\0';
    if (!resolve(folder, target)) return false;
    if (target[wcslen(target) - 1] != '\\') wcscat(target, L"\\");
    wcsncat(target, given + (last - folder), MAX_PATH - 1);
    return true;
}

/* Names a helper file in the target's folder: `start`, followed by a hash of the target's name.
 * Every process, on any machine, therefore arrives at the same name. */
static void name_beside(const wchar_t *target, const wchar_t *start, wchar_t path[PATH_SIZE]) {
    wchar_t *last = wcsrchr(wcscpy(path, target), '\\') + 1;
    uint64_t hash = 0;
    for (const wchar_t *at = last; *at; at++)
        hash = (hash ^ towupper(*at)) * UINT64_C(0x100000001B3);
    *last = '\0';
    add_name(path, start, hash);
}

/* Waits for the lock. Returns true with `lock` set to NO_FILE if we may only read.
 *
 * We cannot lock the target itself, because a waiting process would hold it open, and an open file
 * cannot be replaced. So the lock is a separate file beside the target. Only one process can have
 * the lock file open, and Windows deletes it when that process closes it or dies.
 *
 * While Windows is deleting the lock file, opening it fails with "access denied". If that error
 * persists, the real cause is that we may not write to the folder. */
static bool take_turn(LockedFile *held, const wchar_t *target) {
    wchar_t path[PATH_SIZE];
    name_beside(target, L".lock-", path);
    for (int denials = 0; denials < 20; Sleep(5)) {
        held->lock = file_of(CreateFileW(path, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                                         FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, NULL));
        if (held->lock != NO_FILE) return true;
        DWORD error = GetLastError();
        bool denied = error == ERROR_ACCESS_DENIED || error == ERROR_WRITE_PROTECT;
        if (!denied && error != ERROR_SHARING_VIOLATION) return windows_check(false);
        denials = denied ? denials + 1 : 0;
    }
    return true;
}

bool locked_open(LockedFile *held, const char *path) {
    *held = (LockedFile){.path = path, .file = NO_FILE, .lock = NO_FILE};
    FileStatus status;
    if (path_status(path, &status) && status.kind != KIND_ORDINARY) {
        errno = status.kind == KIND_FOLDER ? EISDIR : EINVAL;
        return false;
    }
    wchar_t target[PATH_SIZE], temporary[PATH_SIZE];
    if (!find_target(path, target) || !take_turn(held, target)) return false;
    name_beside(target, L".update-", temporary);
    if (held->lock != NO_FILE) DeleteFileW(temporary);
    held->file = file_open(path, OPEN_READ);
    held->missing = held->file == NO_FILE && errno == ENOENT;
    if (held->missing) held->file = file_open("NUL", OPEN_READ);
    if (held->file != NO_FILE) return true;
    locked_close(held);
    return false;
}

bool locked_replace(LockedFile *held, const char *bytes, size_t size) {
    errno = EACCES;
    if (held->lock == NO_FILE) return false;
    file_close(held->file);
    held->file = NO_FILE;
    if (held->missing) {
        File empty = file_open(held->path, OPEN_APPEND);
        if (empty == NO_FILE) return false;
        file_close(empty);
        held->missing = false;
    }
    wchar_t target[PATH_SIZE], temporary[PATH_SIZE];
    if (!find_target(held->path, target)) return false;
    errno = EACCES;
    if (GetFileAttributesW(target) & FILE_ATTRIBUTE_READONLY) return false;

    name_beside(target, L".update-", temporary);
    File file = create_like(temporary, target);
    if (file == NO_FILE) return false;
    bool written = file_write(file, bytes, size) && file_sync(file);
    file_close(file);
    if (written && rename_over(temporary, target)) return true;
    DeleteFileW(temporary);
    return false;
}

void locked_close(LockedFile *held) {
    file_close(held->file);
    file_close(held->lock);
    *held = (LockedFile){.file = NO_FILE, .lock = NO_FILE};
}
