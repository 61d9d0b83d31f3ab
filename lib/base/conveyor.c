#define _GNU_SOURCE /* for vmsplice */
#include "base/conveyor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum { HUGE_PAGE = 2 << 20 };

/* The pipe keeps what it has not yet delivered. */
void conveyor_free(Conveyor *conveyor) {
    if (conveyor->page) munmap(conveyor->page, HUGE_PAGE);
    conveyor->page = NULL;
}

#if defined __linux__ && defined MADV_HUGEPAGE

/* NULL unless the page is really huge: with small ones, write() is faster. */
static char *map_huge_page(void) {
    char *area =
        mmap(NULL, 2 * HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return NULL;
    size_t before = -(uintptr_t)area % HUGE_PAGE;
    char *page = area + before;
    if (before > 0) munmap(area, before);
    munmap(page + HUGE_PAGE, HUGE_PAGE - before);

    unsigned char start_came_too = 0;
    if (madvise(page, HUGE_PAGE, MADV_HUGEPAGE) == 0) {
        page[HUGE_PAGE - 1] = 0;
        if (mincore(page, 1, &start_came_too) == 0 && start_came_too & 1) return page;
    }
    munmap(page, HUGE_PAGE);
    return NULL;
}

Text conveyor_send(Conveyor *conveyor, int fd, Text bytes) {
    if (conveyor->broken || bytes.size > HUGE_PAGE) return bytes;
    if (!conveyor->page || bytes.size > HUGE_PAGE - conveyor->used) {
        conveyor_free(conveyor);
        *conveyor = (Conveyor){.page = map_huge_page()};
        conveyor->broken = !conveyor->page;
        if (conveyor->broken) return bytes;
    }
    struct iovec lent = {memcpy(conveyor->page + conveyor->used, bytes.bytes, bytes.size),
                         bytes.size};
    conveyor->used += bytes.size;
    ssize_t sent = vmsplice(fd, &lent, 1, 0);
    if (sent >= 0) return text_from(bytes, (size_t)sent);
    conveyor->broken = errno != EINTR && errno != EAGAIN;
    if (conveyor->broken) conveyor_free(conveyor);
    return bytes;
}

#else
Text conveyor_send(Conveyor *conveyor, int fd, Text bytes) {
    (void)conveyor, (void)fd;
    return bytes;
}
#endif
