/* Times the engine beside fixed baselines, in one run on one core, and prints ratios.
 *
 *   yardstick ENGINE [playout|batch|expand|stream|lockstep|startup]
 *   yardstick ENGINE WORKLOAD OLD_ENGINE    the ratio to another build, in processor time
 *   yardstick tables
 *
 * "tables" is the method of the fastest public 2048 programs: a 64-bit board, row look-up tables
 * and eight games interleaved. It needs Linux and an x86-64 with BMI2. Keep the workloads as they
 * are, or figures stop being comparable. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <immintrin.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 5, PAIRS = 9, WAYS = 8, LANES = 4096 };

static char buffer[1 << 20];
static uint64_t random_state = 1;

static void require(int holds, const char *what) {
    if (!holds) {
        printf("yardstick: %s\n", what);
        exit(2);
    }
}

static double read_clock(clockid_t clock) {
    struct timespec t;
    require(!clock_gettime(clock, &t), "no clock");
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

/* Processor time is that of this process and its children, so other work on the machine is left
 * out of it. */
static int in_processor_time;
static pid_t running_child;

static double now(void) {
    if (!in_processor_time) return read_clock(CLOCK_MONOTONIC);
    struct rusage ended;
    clockid_t child = 0;
    getrusage(RUSAGE_CHILDREN, &ended);
    require(!running_child || !clock_getcpuclockid(running_child, &child), "no child's clock");
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) + (running_child ? read_clock(child) : 0) +
           (double)(ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) +
           (double)(ended.ru_utime.tv_usec + ended.ru_stime.tv_usec) * 1e-6;
}

static uint64_t next_random(void) {
    random_state += 0x9E3779B97F4A7C15;
    __uint128_t product = (__uint128_t)random_state * (random_state ^ 0xBF58476D1CE4E5B9);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* ---- The table method ---- */

static struct { uint64_t left, right, up, down; } slid[65536];
static uint32_t row_gain[65536];

static void build_tables(void) {
    for (int row = 0; row < 65536; row++) {
        int out[4] = {0}, n = 0, open = 0, mirror = 0;
        for (int i = 0; i < 4; i++) {
            int tile = row >> 4 * i & 15;
            mirror |= tile << 4 * (3 - i);
            if (tile && open && out[n - 1] == tile && tile < 15) {
                row_gain[row] += 1u << ++out[n - 1];
                open = 0;
            } else if (tile) {
                out[n++] = tile;
                open = 1;
            }
        }
        for (int i = 0; i < 4; i++) {
            slid[row].left |= (uint64_t)out[i] << 4 * i;
            slid[row].up |= (uint64_t)out[i] << 16 * i;
            slid[mirror].right |= (uint64_t)out[i] << 4 * (3 - i);
            slid[mirror].down |= (uint64_t)out[i] << 16 * (3 - i);
        }
    }
}

static uint64_t spawn(uint64_t board, uint64_t r) {
    uint64_t used = board | board >> 2, empty = ~(used | used >> 1) & 0x1111111111111111;
    uint64_t cell =
        _pdep_u64(1ull << ((r & 0xFFFF) * (uint64_t)__builtin_popcountll(empty) >> 16), empty);
    return board | cell << ((r >> 16 & 0xFFFF) < 6554);
}

static double tables(const char *unused) {
    (void)unused;
    uint64_t boards[WAYS], moves = 0, games = 0, score = 0;
    for (int i = 0; i < WAYS; i++)
        boards[i] = spawn(spawn(0, next_random()), next_random());
    double start = now();
    for (int turn = 0; turn < 2000000; turn++)
        for (int i = 0; i < WAYS; i++) {
            uint64_t b = boards[i], after[4] = {0}, r = next_random();
            uint32_t gain[2] = {0}, legal = 0;
            for (int k = 0; k < 4; k++) {
                unsigned row = b >> 16 * k & 0xFFFF,
                         column = (unsigned)_pext_u64(b, 0x000F000F000F000Full << 4 * k);
                after[0] |= slid[row].left << 16 * k, after[1] |= slid[row].right << 16 * k;
                after[2] |= slid[column].up << 4 * k, after[3] |= slid[column].down << 4 * k;
                gain[0] += row_gain[row], gain[1] += row_gain[column];
            }
            for (int d = 0; d < 4; d++)
                legal |= (uint32_t)(after[d] != b) << d;
            if (!legal) {
                games++;
                boards[i] = spawn(spawn(0, r), r >> 32);
                continue;
            }
            int d = __builtin_ctz(
                _pdep_u32(1u << ((r >> 32) * (uint64_t)__builtin_popcount(legal) >> 32), legal));
            boards[i] = spawn(after[d], r);
            score += gain[d >> 1];
            moves++;
        }
    double seconds = now() - start;
    require(score / games > 1080 && score / games < 1110, "the table baseline plays wrongly");
    return (double)moves / seconds;
}

/* ---- A child on pipes ---- */

typedef struct {
    pid_t pid;
    int to, from;
} Child;

/* With an input file the child reads that, else the `to` pipe. */
static Child launch(const char *program, FILE *input) {
    int down[2], up[2];
    require(!pipe2(down, O_CLOEXEC) && !pipe2(up, O_CLOEXEC), "no pipe");
    if (input) lseek(fileno(input), 0, SEEK_SET);
    /* NOLINTBEGIN(*vfork,*Vfork): fork would copy the tables, and count that as start-up */
    pid_t pid = vfork();
    if (pid == 0) {
        dup2(input ? fileno(input) : down[0], 0);
        dup2(up[1], 1);
        execlp(program, program, (char *)NULL);
        _exit(127);
    }
    /* NOLINTEND(*vfork,*Vfork) */
    close(down[0]);
    close(up[1]);
    running_child = pid;
    return (Child){pid, down[1], up[0]};
}

/* Reads the child's output to its end, into `copy` if given. */
static void finish(Child child, FILE *copy) {
    int status;
    close(child.to);
    for (ssize_t n; (n = read(child.from, buffer, sizeof buffer)) > 0;)
        if (copy) fwrite(buffer, 1, (size_t)n, copy);
    close(child.from);
    require(waitpid(child.pid, &status, 0) > 0 && status == 0,
            "the program failed or answered err");
    running_child = 0;
}

/* Sends a line and reads a one-line reply into the buffer. */
static size_t ask(Child child, const char *line) {
    size_t size = 0;
    require(write(child.to, line, strlen(line)) > 0, "the program went away");
    do {
        ssize_t n = read(child.from, buffer + size, sizeof buffer - size);
        require(n > 0, "no reply");
        size += (size_t)n;
    } while (buffer[size - 1] != '\n');
    return size;
}

/* ---- The workloads: each returns a rate ---- */

static double playout(const char *engine) {
    FILE *script = tmpfile(), *output = tmpfile();
    fputs("new 42\nplayout 200000\n", script);
    fflush(script);
    double start = now(), moves = 0, gain = 0;
    finish(launch(engine, script), output);
    double seconds = now() - start;
    rewind(output);
    for (double g, m; fgets(buffer, sizeof buffer, output);)
        if (sscanf(buffer, "playout dir=%*c games=200000 gain=%lf moves=%lf", &g, &m) == 2)
            gain += g, moves += m;
    require(gain / 800000 > 1085 && gain / 800000 < 1105,
            "playouts should average about 1,095 points");
    require(moves / 800000 > 117.5 && moves / 800000 < 119.5,
            "playouts should average about 118.4 moves");
    fclose(script), fclose(output);
    return moves / seconds;
}

static double batch(const char *engine) {
    static char steps[61][LANES + 7];
    for (int s = 0; s < 61; s++) {
        memcpy(steps[s], "step ", 5);
        for (int i = 0; i < LANES; i++)
            steps[s][5 + i] = "LRUD"[next_random() & 3];
        steps[s][5 + LANES] = '\n';
    }
    Child child = launch(engine, NULL);
    ask(child, "batch 4096 1\n");
    double start = now();
    for (int s = 0; s < 2000; s++)
        require(ask(child, steps[s % 61]) > 25 * LANES, "a step reply is too short");
    double seconds = now() - start;
    finish(child, NULL);
    return 2000.0 * LANES / seconds;
}

/* Boards from the middle of random games, sent back to the engine; each has four afterstates. */
static double expand(const char *engine) {
    static char line[16 * LANES + 16], step[LANES + 7] = "step ";
    Child child = launch(engine, NULL);
    ask(child, "batch 4096 1\n");
    for (int s = 0; s < 60; s++) {
        for (int i = 0; i < LANES; i++)
            step[5 + i] = "LRUD"[next_random() & 3];
        step[5 + LANES] = '\n';
        ask(child, step);
    }
    sprintf(line, "expand cells=%.*s\n", 16 * LANES, buffer + strlen("ok cells="));
    double start = now();
    for (int s = 0; s < 500; s++)
        require(ask(child, line) > 97 * LANES, "an expand reply is too short");
    double seconds = now() - start;
    finish(child, NULL);
    return 500.0 * 4 * LANES / seconds;
}

/* Command number i of a stream of games short enough that few of them end. */
static const char *command(int i) {
    static char line[32];
    if (i % 64 == 0)
        sprintf(line, "new %d\n", i);
    else
        sprintf(line, "move %c\n", "LRUD"[next_random() & 3]);
    return line;
}

/* `cat` is timed on the engine's output: the limit for any program that sends those bytes down a
 * pipe. */
static double stream(const char *program) {
    enum { LINES = 2000000 };
    static FILE *script, *replies;
    if (!script) {
        script = tmpfile(), replies = tmpfile();
        for (int i = 0; i < LINES; i++)
            fputs(command(i), script);
        fflush(script);
        finish(launch(program, script), replies);
        fflush(replies);
        require(ftell(replies) > 100L * LINES, "the replies are too short");
    }
    double start = now();
    finish(launch(program, strcmp(program, "cat") ? script : replies), NULL);
    return LINES / (now() - start);
}

static double lockstep(const char *program) {
    Child child = launch(program, NULL);
    double start = now();
    for (int i = 0; i < 50000; i++)
        ask(child, command(i));
    double seconds = now() - start;
    finish(child, NULL);
    return 50000 / seconds;
}

static double startup(const char *program) {
    FILE *script = tmpfile();
    fputs("new 42\nmove L\nboard\n", script);
    fflush(script);
    double start = now();
    for (int i = 0; i < 400; i++)
        finish(launch(program, script), NULL);
    fclose(script);
    return 400 / (now() - start);
}

static const struct {
    const char *name, *unit, *baseline;
    double (*engine)(const char *), (*base)(const char *);
} workloads[] = {
    {"playout", "moves", "tables", playout, tables},
    {"batch", "steps", "tables", batch, tables},
    {"expand", "afterstates", "tables", expand, tables},
    {"stream", "commands", "cat", stream, stream},
    {"lockstep", "round trips", "cat", lockstep, lockstep},
    {"startup", "runs", "true", startup, startup},
};

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of several pairs of runs. */
static double ratio_to(double (*rate)(const char *), const char *engine, const char *old) {
    double ratios[PAIRS];
    in_processor_time = 1;
    for (int pair = 0; pair < PAIRS; pair++)
        ratios[pair] = rate(engine) / rate(old);
    qsort(ratios, PAIRS, sizeof *ratios, ascending);
    return ratios[PAIRS / 2];
}

int main(int argc, char **argv) {
    require(argc > 1, "usage: yardstick ENGINE [WORKLOAD [OLD_ENGINE]], or yardstick tables");
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);
    build_tables();
    if (!strcmp(argv[1], "tables")) return printf("tables %.0f moves/s\n", tables(NULL)) < 0;
    for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++) {
        if (argc > 2 && strcmp(argv[2], workloads[w].name) != 0) continue;
        if (argc > 3) return printf("%.2f\n", ratio_to(workloads[w].engine, argv[1], argv[3])) < 0;
        double ours = 0, base = 0;
        for (int round = 0; round < ROUNDS; round++) {
            double a = workloads[w].engine(argv[1]), b = workloads[w].base(workloads[w].baseline);
            ours = a > ours ? a : ours;
            base = b > base ? b : base;
        }
        printf("%-8s %11.0f %s/s, %s %.0f/s, ratio %.2f\n", workloads[w].name, ours,
               workloads[w].unit, workloads[w].baseline, base, ours / base);
    }
    return 0;
}
