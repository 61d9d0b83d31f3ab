/* scratch.h for Windows, where LOCALAPPDATA names the user's data folder. */
#include "system/scratch.h"
#include "system/windows.h"

enum { LONGEST_PATH = 1024 };

static const wchar_t variable[] = L"LOCALAPPDATA";
static wchar_t folder[LONGEST_PATH], saved_value[LONGEST_PATH];

bool scratch_begin(void) {
    DWORD size = GetTempPathW(MAX_PATH + 1, folder);
    if (!windows_check(size > 0)) return false;
    swprintf(folder + size, LONGEST_PATH - size, L"2048-engine-%08x", (unsigned)system_entropy());
    saved_value[0] = 0;
    GetEnvironmentVariableW(variable, saved_value, LONGEST_PATH);
    return windows_check(CreateDirectoryW(folder, NULL) &&
                         SetEnvironmentVariableW(variable, folder));
}

/* Removes a folder and everything in it. `path` must have room for LONGEST_PATH characters, since
 * names are appended to it in place. A link to a folder is removed without being followed. */
static void remove_folder(wchar_t *path) {
    size_t size = wcslen(path);
    WIN32_FIND_DATAW found;
    swprintf(path + size, LONGEST_PATH - size, L"\\*");
    HANDLE search = FindFirstFileW(path, &found);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &found)) {
        const wchar_t *name = found.cFileName;
        if (!wcscmp(name, L".") || !wcscmp(name, L"..") || size + wcslen(name) + 4 > LONGEST_PATH)
            continue;
        wcscpy(path + size + 1, name);
        if (!DeleteFileW(path) && !RemoveDirectoryW(path) &&
            !(found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
            remove_folder(path);
    }
    if (search != INVALID_HANDLE_VALUE) FindClose(search);
    path[size] = 0;
    RemoveDirectoryW(path);
}

void scratch_end(void) {
    SetEnvironmentVariableW(variable, saved_value[0] ? saved_value : NULL);
    remove_folder(folder);
}
