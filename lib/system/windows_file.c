/* Windows: files and folders. Every file is opened so that others may read, write and rename it
 * meanwhile, as they may on POSIX. */
#include "system/windows.h"

enum { PATH_SIZE = 4096, ASCII_NAME_SIZE = 64 };

/* ---- Paths ---- */

/* A path for Windows' calls, with room to add a short name. One near the old limit of 260
 * characters gets the prefix that lifts the limit. */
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

/* Opens a file or folder only to ask about it. */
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

/* Windows refuses reads of locked bytes, so the lock is on one byte far past the end. A second lock
 * would wait for the first, where on POSIX it takes its place. */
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

/* Windows puts a file's name on the disk with the file. */
void path_sync(const char *path) { (void)path; }

/* They take the permissions of the folder above, and the data folder is the user's alone. */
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

/* ---- Replacing a file whole ---- */

/* The one true name of a file or folder that exists, after all links. */
static bool resolve(const wchar_t *path, wchar_t target[PATH_SIZE]) {
    enum { ROOM = PATH_SIZE - MAX_PATH - ASCII_NAME_SIZE };
    File file = open_to_ask(path);
    if (file == NO_FILE) return false;
    DWORD size = GetFinalPathNameByHandleW(handle_of(file), target, ROOM, 0);
    file_close(file);
    /* Some drives, such as disks in memory, cannot say. */
    if (size == 0 || size >= ROOM) wcscpy(target, path);
    return true;
}

/* A new file with the permissions and attributes of an old one. */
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

/* A file cannot be renamed over while anyone has it open, as a virus scanner or the next process in
 * line may for a moment. */
static bool rename_over(const wchar_t *from, const wchar_t *to) {
    for (int tries = 200;
         !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); Sleep(10)) {
        windows_check(false);
        if ((errno != EACCES && errno != EBUSY) || --tries == 0) return false;
    }
    return true;
}

bool path_replace(const char *path, const char *bytes, size_t size) {
    wchar_t target[PATH_SIZE], temporary[PATH_SIZE];
    FileStatus status;
    if (!path_status(path, &status)) return false;
    errno = EINVAL;
    if (status.kind != KIND_ORDINARY || !widen_path(path, temporary) || !resolve(temporary, target))
        return false;
    errno = EACCES;
    if (GetFileAttributesW(target) & FILE_ATTRIBUTE_READONLY) return false;

    wcscpy(temporary, target);
    *wcsrchr(temporary, '\\') = '\0';
    add_name(temporary, L"\\.update-", system_entropy());
    File file = create_like(temporary, target);
    if (file == NO_FILE) return false;
    bool written = file_write(file, bytes, size) && file_sync(file);
    file_close(file);
    if (written && rename_over(temporary, target)) return true;
    DeleteFileW(temporary);
    return false;
}

/* Waiting for a lock on the file itself would keep it open, so that it could not be replaced. The
 * lock is instead a mutex, named after the file's true name. Windows frees it if its owner dies. */
static bool take_turn(HeldFile *held) {
    wchar_t given[PATH_SIZE], target[PATH_SIZE], name[2 * ASCII_NAME_SIZE] = L"";
    if (!widen_path(held->path, given)) return false;
    if (!resolve(given, target)) {
        /* The name that it will have: that of its folder, and then its own. */
        wchar_t folder[PATH_SIZE], *last = wcsrchr(wcscpy(folder, given), '\\') + 1;
        *last = '\0';
        if (!resolve(folder, target)) return false;
        wcsncat(target, given + (last - folder), MAX_PATH);
    }
    uint64_t hash = 0;
    for (const wchar_t *at = target; *at; at++)
        if (*at != '\\') hash = (hash ^ towupper(*at)) * UINT64_C(0x100000001B3);
    add_name(name, L"Global\\2048-engine-", hash);

    HANDLE mutex = CreateMutexW(NULL, FALSE, name);
    if (!windows_check(mutex)) return false;
    WaitForSingleObject(mutex, INFINITE);
    held->lock = file_of(mutex);
    return true;
}

bool held_open(HeldFile *held, const char *path) {
    *held = (HeldFile){.path = path, .file = NO_FILE, .lock = NO_FILE};
    FileStatus status;
    if (path_status(path, &status) && status.kind != KIND_ORDINARY) {
        errno = status.kind == KIND_FOLDER ? EISDIR : EINVAL;
        return false;
    }
    if (!take_turn(held)) return false;
    held->file = file_open(path, OPEN_READ);
    held->missing = held->file == NO_FILE && errno == ENOENT;
    if (held->missing) held->file = file_open("NUL", OPEN_READ);
    if (held->file != NO_FILE) return true;
    held_close(held);
    return false;
}

bool held_replace(HeldFile *held, const char *bytes, size_t size) {
    file_close(held->file);
    held->file = NO_FILE;
    if (held->missing) {
        File empty = file_open(held->path, OPEN_APPEND);
        if (empty == NO_FILE) return false;
        file_close(empty);
        held->missing = false;
    }
    return path_replace(held->path, bytes, size);
}

void held_close(HeldFile *held) {
    file_close(held->file);
    if (held->lock > STANDARD_ERROR) ReleaseMutex(handle_of(held->lock));
    file_close(held->lock);
    *held = (HeldFile){.file = NO_FILE, .lock = NO_FILE};
}
