/* POSIX: the program's surroundings, clocks, threads and standard output. */
#include "system/posix.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>

#ifdef __APPLE__
#include <sys/random.h>
#endif

char **system_start(char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write, like a full disk */
    return argv + (*argv != NULL);
}

const char *system_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* As the XDG Base Directory Specification says, which has a relative path ignored. */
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

/* ---- Two tricks for pipes on Linux, together worth about 20% on a batch ---- */

#ifdef __linux__

enum { WIDE_PIPE = 1 << 18, HUGE_PAGE = 2 << 20 };

/* With a larger pipe, its two ends take turns less often. */
static void widen_pipe(size_t size) {
    static bool widened;
    if (widened || size < WIDE_PIPE / 4) return;
    widened = true;
    if (fcntl(STDOUT_FILENO, F_GETPIPE_SZ) < WIDE_PIPE)
        fcntl(STDOUT_FILENO, F_SETPIPE_SZ, WIDE_PIPE);
}

/* NULL unless the page is really huge: with small ones, write() is faster. */
static char *map_huge_page(void) {
    char *area =
        mmap(NULL, 2 * HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return NULL;
    size_t before = -(uintptr_t)area % HUGE_PAGE;
    char *page = area + before;
    if (before > 0) munmap(area, before);
    munmap(page + HUGE_PAGE, HUGE_PAGE - before);

    /* It is one page if touching its last byte brings its first into memory too. */
    unsigned char in_memory = 0;
    if (madvise(page, HUGE_PAGE, MADV_HUGEPAGE) == 0) {
        page[HUGE_PAGE - 1] = 0;
        if (mincore(page, 1, &in_memory) == 0 && in_memory & 1) return page;
    }
    munmap(page, HUGE_PAGE);
    return NULL;
}

/* write() spends most of its time getting and freeing a page for every 4 KiB. This copies the bytes
 * into a huge page instead, and lends that to the pipe with vmsplice. A byte that has been lent is
 * never changed, so the reader may be as late as it likes. The page costs 2 MiB, so it is used only
 * after 4 MiB of output. Returns how much was sent; write() does the rest, and finds any error. */
static size_t lend_to_pipe(const char *bytes, size_t size) {
    static char *page;
    static size_t used;
    static uint64_t total;
    static bool unusable; /* the output is no pipe, or there are no huge pages */
    total += size;
    if (unusable || total <= 2 * HUGE_PAGE || size <= 8192 || size > HUGE_PAGE) return 0;
    if (!page || size > HUGE_PAGE - used) {
        if (page) munmap(page, HUGE_PAGE); /* the pipe keeps what it has not yet delivered */
        page = map_huge_page();
        used = 0;
        unusable = !page;
        if (unusable) return 0;
    }
    struct iovec lent = {memcpy(page + used, bytes, size), size};
    used += size;
    ssize_t sent = vmsplice(STDOUT_FILENO, &lent, 1, 0);
    if (sent >= 0) return (size_t)sent;
    unusable = errno != EINTR && errno != EAGAIN;
    if (unusable) munmap(page, HUGE_PAGE);
    return 0;
}

#endif

/* ---- Standard output ---- */

static void end_as_by_closed_pipe(void) {
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}

bool output_write(const char *bytes, size_t size, bool bulk) {
    size_t sent = 0;
#ifdef __linux__
    widen_pipe(size);
    if (bulk) sent = lend_to_pipe(bytes, size);
#endif
    (void)bulk;
    if (file_write(STANDARD_OUTPUT, bytes + sent, size - sent)) return true;
    if (errno == EPIPE) end_as_by_closed_pipe();
    return false;
}

static void look_for_reader(int number) {
    (void)number;
    int cause = errno;
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP)) end_as_by_closed_pipe();
    errno = cause;
}

/* This timer counts processor time, so it never wakes an idle engine. */
void output_watch(void) {
    struct sigaction action = {.sa_handler = look_for_reader, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGVTALRM, &action, NULL);
    struct timeval period = {.tv_usec = 250000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
