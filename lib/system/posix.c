/* system.h for POSIX: the program's surroundings, clocks, threads and standard output. Files are in
 * posix_file.c. */
#include "system/posix.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>

#ifdef __APPLE__
#include <sys/random.h>
#endif

char **system_start(char **argv) {
    /* Make a limit on file size fail the write, as a full disk does, instead of killing us. */
    signal(SIGXFSZ, SIG_IGN);
    return argv + (*argv != NULL);
}

const char *system_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* This follows the XDG Base Directory Specification, which says to ignore a relative path. */
bool system_data_folder(const char **base, const char **rest) {
    const char *data = system_variable("XDG_DATA_HOME"), *home = system_variable("HOME");
    bool has_data = data && data[0] == '/';
    *base = has_data ? data : home ? home : "HOME";
    *rest = has_data ? "" : "/.local/share";
    return has_data || home;
}

uint64_t system_entropy(void) {
    uint64_t entropy;
    return getentropy(&entropy, sizeof entropy) == 0 ? entropy : (uint64_t)clock_now();
}

bool system_hides_avx512(void) {
#ifdef __APPLE__
    return true;
#else
    return false;
#endif
}

/* ---- Time ---- */

static Nanoseconds read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * CLOCK_SECOND + now.tv_nsec;
}

static struct timespec timespec_of(Nanoseconds time) {
    return (struct timespec){.tv_sec = (time_t)(time / CLOCK_SECOND),
                             .tv_nsec = (long)(time % CLOCK_SECOND)};
}

Nanoseconds clock_now(void) { return read_clock(CLOCK_MONOTONIC); }

void clock_sleep(Nanoseconds time) {
    struct timespec left = timespec_of(time);
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

LocalDate clock_local_date(int64_t seconds) {
    struct tm local = {0};
    tzset();
    localtime_r(&(time_t){(time_t)seconds}, &local);
    return (LocalDate){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday,
                       (local.tm_wday + 6) % 7, local.tm_yday};
}

/* ---- Threads ---- */

_Static_assert(sizeof(pthread_t) == sizeof(uintptr_t), "a Thread's handle holds a pthread_t");

static void *run_thread(void *argument) {
    const Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_create(Thread *thread, void (*run)(void *context), void *context) {
    *thread = (Thread){.run = run, .context = context};
    pthread_attr_t attributes;
    pthread_t handle;
    int error = pthread_attr_init(&attributes);
    if (!error) {
        error = pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
        if (!error) error = pthread_create(&handle, &attributes, run_thread, thread);
        if (!error) memcpy(&thread->handle, &handle, sizeof thread->handle);
        pthread_attr_destroy(&attributes);
    }
    errno = error;
    return !error;
}

void thread_join(Thread *thread) {
    pthread_t handle;
    memcpy(&handle, &thread->handle, sizeof thread->handle);
    pthread_join(handle, NULL);
}

struct Mutex {
    pthread_mutex_t lock;
    pthread_cond_t condition;
};

Mutex *mutex_create(void) {
    Mutex *mutex = malloc(sizeof *mutex);
    if (mutex) *mutex = (Mutex){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return mutex;
}

void mutex_destroy(Mutex *mutex) {
    if (!mutex) return;
    pthread_cond_destroy(&mutex->condition);
    pthread_mutex_destroy(&mutex->lock);
    free(mutex);
}

void mutex_lock(Mutex *mutex) { pthread_mutex_lock(&mutex->lock); }
void mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(&mutex->lock); }
void mutex_notify(Mutex *mutex) { pthread_cond_broadcast(&mutex->condition); }

void mutex_wait(Mutex *mutex, Nanoseconds time) {
    struct timespec deadline = timespec_of(read_clock(CLOCK_REALTIME) + time);
    pthread_cond_timedwait(&mutex->condition, &mutex->lock, &deadline);
}

/* ---- Faster pipes on Linux ----
 *
 * The replies of batch commands such as `step` and `expand` are so large that the pipe limits their
 * speed. Two things help: enlarging the pipes, and passing the bytes with vmsplice instead of
 * write. tests/bench/yardstick.c measures the result. */

#ifdef __linux__

enum { WIDE_PIPE = 1 << 18, WIDEST_PIPE = 1 << 20, HUGE_PAGE = 2 << 20 };

static void grow_pipe(File pipe, int capacity) {
    if (fcntl(pipe, F_GETPIPE_SZ) < capacity) fcntl(pipe, F_SETPIPE_SZ, capacity);
}

/* Enlarges the pipes to suit a write of `size` bytes. With a larger pipe, the writer and the reader
 * wait for each other less often.
 *
 * Linux limits the total size of a user's pipes, so ours grow only as far as the writes call for.
 * The largest replies answer large commands, so then standard input grows too. */
static void grow_pipes(size_t size) {
    static size_t largest;
    if (size >= WIDE_PIPE / 4 && largest < WIDE_PIPE / 4) grow_pipe(STANDARD_OUTPUT, WIDE_PIPE);
    if (size >= WIDE_PIPE && largest < WIDE_PIPE) {
        grow_pipe(STANDARD_OUTPUT, WIDEST_PIPE);
        grow_pipe(STANDARD_INPUT, WIDE_PIPE);
    }
    if (size > largest) largest = size;
}

/* Maps one transparent huge page. Returns NULL if the kernel gives ordinary pages instead, because
 * with those write() is faster than vmsplice. */
static char *map_huge_page(void) {
    /* A huge page must be aligned to its size. Map twice as much, and trim both ends. */
    char *area =
        mmap(NULL, 2 * HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return NULL;
    size_t before = -(uintptr_t)area % HUGE_PAGE;
    char *page = area + before;
    if (before > 0) munmap(area, before);
    munmap(page + HUGE_PAGE, HUGE_PAGE - before);

    /* The page is really huge if touching its last byte brings its first byte into memory too. */
    unsigned char in_memory = 0;
    if (madvise(page, HUGE_PAGE, MADV_HUGEPAGE) == 0) {
        page[HUGE_PAGE - 1] = 0;
        if (mincore(page, 1, &in_memory) == 0 && in_memory & 1) return page;
    }
    munmap(page, HUGE_PAGE);
    return NULL;
}

/* The buffer for vmsplice.
 *
 * write() spends most of its time allocating and freeing a kernel page for every 4 KiB. So long
 * output is copied into a huge page instead, and vmsplice lends those bytes to the pipe, which
 * refers to them without making a copy.
 *
 *     0                    lent                        used         HUGE_PAGE
 *     | lent to the pipe   | an unfinished line, held  | free       |
 *
 * A byte that has been lent is never changed, since the reader may not have read it yet. When the
 * page is full, we unmap it and map a fresh one. */
static struct {
    char *bytes;
    size_t lent, used; /* offsets into the page, as in the picture */
    bool unusable;     /* the output is not a pipe, or there are no huge pages */
} page;

/* Decides whether a write goes through the page. The page costs 2 MiB of memory, so it is used only
 * after 4 MiB of output, and never for a short, complete reply. While the page holds an unfinished
 * line, everything must go through it to stay in order. */
static bool should_use_page(const char *bytes, size_t size) {
    static uint64_t total;
    total += size;
    if (page.lent < page.used) return true;
    return !page.unusable && total > 2 * HUGE_PAGE && size > 0 &&
           (size > 8192 || bytes[size - 1] != '\n');
}

/* Sends the bytes that are held in the page. If vmsplice fails, write() sends the rest. A real
 * error then occurs again in write(), and is reported from there. */
static bool lend_page(void) {
    grow_pipes(page.used - page.lent);
    size_t done = page.lent;
    for (ssize_t sent = 0; sent >= 0 && (done += (size_t)sent) < page.used;) {
        sent =
            vmsplice(STANDARD_OUTPUT, &(struct iovec){page.bytes + done, page.used - done}, 1, 0);
        page.unusable |= sent < 0 && errno != EINTR && errno != EAGAIN;
    }
    page.lent = page.used;
    return file_write(STANDARD_OUTPUT, page.bytes + done, page.used - done);
}

static bool write_through_page(const char *bytes, size_t size) {
    for (size_t part; size > 0; bytes += part, size -= part) {
        if (!page.bytes || page.used == HUGE_PAGE) {
            /* Unmapping is safe: the pipe keeps the memory alive until its bytes are read. */
            if (page.bytes) munmap(page.bytes, HUGE_PAGE);
            page.bytes = map_huge_page();
            page.lent = page.used = 0;
            page.unusable |= !page.bytes;
            if (!page.bytes) return file_write(STANDARD_OUTPUT, bytes, size);
        }
        part = size < HUGE_PAGE - page.used ? size : HUGE_PAGE - page.used;
        memcpy(page.bytes + page.used, bytes, part);
        page.used += part;
        /* Hold an unfinished line until its end comes, so that the reader wakes only once. */
        bool waits = bytes[part - 1] != '\n' && page.used < HUGE_PAGE;
        if (!waits && !lend_page()) return false;
    }
    return true;
}

#endif

/* ---- Standard output ---- */

static void end_as_by_closed_pipe(void) {
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}

static bool write_output(const char *bytes, size_t size) {
#ifdef __linux__
    grow_pipes(size);
    if (should_use_page(bytes, size)) return write_through_page(bytes, size);
#endif
    return file_write(STANDARD_OUTPUT, bytes, size);
}

static size_t written_since_read;

/* A training loop sends its next `step` a moment after it gets a reply. If we slept in read(),
 * waking up would take about as long as the step itself. So after a large reply we busy-wait for
 * the next command, for up to 0.4 ms.
 *
 * A slow client would make that a waste of processor time, so there is exponential backoff: each
 * time that the command does not come, we try half as often. */
void system_await_command(void) {
    enum { LARGE_REPLY = 1 << 14, SPIN_NANOSECONDS = 400000, MOST_TO_SKIP = 255 };
    static unsigned to_skip, skipped;
    bool large = written_since_read >= LARGE_REPLY;
    written_since_read = 0;
    if (!large || skipped++ < to_skip) return;
    Nanoseconds deadline = clock_now() + SPIN_NANOSECONDS;
    while (!file_is_ready(STANDARD_INPUT) && clock_now() < deadline)
        sched_yield();
    to_skip = clock_now() < deadline ? 0 : (2 * to_skip + 1) & MOST_TO_SKIP;
    skipped = 0;
}

bool output_write(const char *bytes, size_t size) {
    written_since_read += size;
    if (write_output(bytes, size)) return true;
    if (errno == EPIPE) end_as_by_closed_pipe();
    return false;
}

/* The timer's signal handler. It ends the program if nobody is left to read standard output. */
static void check_reader(int number) {
    (void)number;
    int cause = errno;
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP)) end_as_by_closed_pipe();
    errno = cause;
}

/* The check runs every quarter of a second of processor time, so it never wakes an idle engine. */
void output_watch(void) {
    struct sigaction action = {.sa_handler = check_reader, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGVTALRM, &action, NULL);
    struct timeval period = {.tv_usec = 250000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
