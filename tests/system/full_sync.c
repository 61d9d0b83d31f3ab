/* Compiles file_sync against a stand-in for macOS, whose manual says that fsync only hands the
 * bytes to the drive, that F_FULLFSYNC has the drive store them, and that some file systems lack
 * it. */
#include "system/posix.h"

#include "../unit/check.h"

#ifndef F_FULLFSYNC
#define F_FULLFSYNC 51
#endif

static enum { IN_MEMORY, IN_DRIVE_CACHE, STORED } bytes_are;
static int full_sync_error;

static int macos_fsync(int descriptor) {
    (void)descriptor;
    bytes_are = IN_DRIVE_CACHE;
    return 0;
}

static int macos_fcntl(int descriptor, int command, ...) {
    (void)descriptor;
    CHECK(command == F_FULLFSYNC);
    errno = full_sync_error;
    if (!errno) bytes_are = STORED;
    return errno ? -1 : 0;
}

#define fsync macos_fsync
#define fcntl macos_fcntl
#include "system/posix_file.c" // NOLINT(bugprone-suspicious-include)

int main(void) {
    CHECK(file_sync(STANDARD_OUTPUT) && bytes_are == STORED);
    full_sync_error = ENOTSUP;
    CHECK(file_sync(STANDARD_OUTPUT) && bytes_are == IN_DRIVE_CACHE);
    full_sync_error = EIO;
    CHECK(!file_sync(STANDARD_OUTPUT) && errno == EIO);
    return 0;
}
