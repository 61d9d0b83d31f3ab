/* Stands in for macOS, whose poll does not support devices, and gives POLLNVAL for a terminal. */
#include "system/posix.h"

#include "../unit/check.h"

#include <poll.h>

static int macos_poll(struct pollfd *files, nfds_t count, int milliseconds) {
    (void)count, (void)milliseconds;
    files->revents = POLLNVAL;
    return 1;
}

#define poll macos_poll
#include "system/posix_file.c" // NOLINT(bugprone-suspicious-include)

int main(void) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    CHECK(!file_is_ready(ends[0]));
    CHECK(file_write(ends[1], "stop\n", 5) && file_is_ready(ends[0]));
    return 0;
}
