/* system.h for WebAssembly, as far as the commands and `bench` need it.
 *
 * The host, which is the JavaScript in clients/js/engine.mjs, provides output, a clock and random
 * bits. There are no files and no threads. */
#include "system/web.h"

#include "system/system.h"

/* Most functions here can only fail. NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

FROM_HOST("write") void host_write(const char *bytes, size_t size);
FROM_HOST("milliseconds") double host_milliseconds(void);
FROM_HOST("entropy") uint64_t host_entropy(void);

static bool unsupported(void) {
    errno = ENOSYS;
    return false;
}

const char *system_variable(const char *name) { return NULL; }

bool system_data_folder(const char **base, const char **rest) {
    *base = *rest = NULL;
    return unsupported();
}

uint64_t system_entropy(void) { return host_entropy(); }

Nanoseconds clock_now(void) { return (Nanoseconds)(host_milliseconds() * 1e6); }

bool output_write(const char *bytes, size_t size) {
    host_write(bytes, size);
    return true;
}

/* ---- Stubs for the linker. Each either fails or is never called. ---- */

bool thread_create(Thread *thread, void (*run)(void *), void *context) { return unsupported(); }
void thread_join(Thread *thread) {}

LocalDate clock_local_date(int64_t seconds) { return (LocalDate){0}; }

File file_open(const char *path, OpenMode mode) { return unsupported(), NO_FILE; }
File file_open_temporary(void) { return unsupported(), NO_FILE; }
void file_close(File file) {}
ptrdiff_t file_read(File file, char *bytes, size_t capacity) { return unsupported(), -1; }
bool file_write(File file, const char *bytes, size_t size) { return unsupported(); }
bool file_rewind(File file) { return unsupported(); }
bool file_truncate(File file, uint64_t size) { return unsupported(); }
bool file_sync(File file) { return unsupported(); }
bool file_lock(File file, LockMode mode) { return unsupported(); }
bool file_status(File file, FileStatus *status) { return unsupported(); }
bool path_status(const char *path, FileStatus *status) { return unsupported(); }
void path_sync(const char *path) {}
void path_make_folders(const char *path) {}
bool locked_open(LockedFile *held, const char *path) { return unsupported(); }
bool locked_replace(LockedFile *held, const char *bytes, size_t size) { return unsupported(); }
void locked_close(LockedFile *held) {}

/* NOLINTEND(misc-unused-parameters) */
