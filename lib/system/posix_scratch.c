/* scratch.h for POSIX, where XDG_DATA_HOME names the user's data folder. */
#include "system/posix.h"
#include "system/scratch.h"

#include <ftw.h>

static const char variable[] = "XDG_DATA_HOME";
static char folder[4096], *saved_value;

bool scratch_begin(void) {
    const char *base = system_variable("TMPDIR"), *old = getenv(variable);
    snprintf(folder, sizeof folder, "%s/2048-engine-XXXXXX", base && *base == '/' ? base : "/tmp");
    if (!mkdtemp(folder)) return false;
    saved_value = old ? strdup(old) : NULL;
    if ((saved_value || !old) && setenv(variable, folder, 1) == 0) return true;
    free(saved_value);
    rmdir(folder);
    return false;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void scratch_end(void) {
    int cause = errno;
    if (saved_value)
        setenv(variable, saved_value, 1);
    else
        unsetenv(variable);
    free(saved_value);
    nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    errno = cause;
}
