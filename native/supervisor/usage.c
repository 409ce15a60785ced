#include "usage.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "io.h"
#include "tasks.h"
#include "tree.h"

// In the order of the wire. The last two are peaks; the others add up.
enum { USER_US, SYSTEM_US, MAJOR_FAULTS, READ_BYTES, WRITTEN_BYTES, RESIDENT_BYTES, VIRTUAL_BYTES, FIGURES };

typedef uint64_t figures[FIGURES];

static figures *reaped, *living, *highest;
static int own_io = -1;
static int64_t next_sample_ms = NEVER;

static uint64_t counted_before[2];

static uint64_t counted(int direction) {
    uint64_t sum = 0;
    for (char **file = spec.counters[direction]; *file; file++) sum += read_number(*file, "");
    return sum;
}

void usage_prepare(void) {
    for (int direction = 0; direction < 2; direction++) counted_before[direction] = counted(direction);
    size_t size = 3 * spec.task_count * sizeof(figures);
    reaped = memset(resize(NULL, size), 0, size);
    living = reaped + spec.task_count;
    highest = living + spec.task_count;
    own_io = open("/proc/self/io", O_RDONLY | O_CLOEXEC);
    if (spec.sampling_ms > 0) next_sample_ms = now_ms() + spec.sampling_ms;
}

struct io {
    uint64_t read, written;
    uint64_t text_bytes; // What finding this out has added to our own reading.
};

static struct io read_io(int fd) {
    char text[512] = "";
    ssize_t length = pread(fd, text, sizeof text - 1, 0);
    struct io io = {.text_bytes = length > 0 ? (uint64_t)length : 0};
    sscanf(text, "rchar: %" SCNu64 " wchar: %" SCNu64, &io.read, &io.written);
    return io;
}

static void raise_to(uint64_t *figure, uint64_t value) {
    if (value > *figure) *figure = value;
}

static uint64_t microseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

int usage_reap(uint32_t task, pid_t child) {
    // Only root may read a zombie's I/O counts. But reaping adds them to our own.
    struct io before = read_io(own_io);
    int status = 0;
    struct rusage used = {0};
    wait4(child, &status, __WALL, &used);
    struct io after = read_io(own_io);
    uint64_t *sum = reaped[task];
    sum[READ_BYTES] += after.read - before.read - before.text_bytes;
    sum[WRITTEN_BYTES] += after.written - before.written;
    sum[USER_US] += microseconds(used.ru_utime);
    sum[SYSTEM_US] += microseconds(used.ru_stime);
    sum[MAJOR_FAULTS] += (uint64_t)used.ru_majflt;
    // This peak starts from ours at the fork, which is below that of any dynamically linked program.
    raise_to(&highest[task][RESIDENT_BYTES], (uint64_t)used.ru_maxrss * 1024);
    return status;
}

static void add_living(uint64_t *sum, const struct process *process) {
    uint64_t tick_us = 1000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    sum[USER_US] += process->user_ticks * tick_us;
    sum[SYSTEM_US] += process->system_ticks * tick_us;
    sum[MAJOR_FAULTS] += process->major_faults;
    sum[RESIDENT_BYTES] += process->resident_pages * (uint64_t)sysconf(_SC_PAGESIZE);
    sum[VIRTUAL_BYTES] += process->virtual_bytes;
    char *path = formatted("/proc/%d/io", process->pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (fd < 0) return;
    struct io io = read_io(fd);
    close(fd);
    sum[READ_BYTES] += io.read;
    sum[WRITTEN_BYTES] += io.written;
}

void usage_sample(void) {
    memset(living, 0, spec.task_count * sizeof(figures));
    const struct process *processes = NULL;
    size_t count = tasks_have_processes() ? tree_list(&processes) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct process *top = &processes[processes[i].top];
        add_living(living[tasks_owner(top->pid, top->group)], &processes[i]);
    }
    for (uint32_t task = 0; task < spec.task_count; task++) {
        for (int figure = 0; figure < FIGURES; figure++)
            raise_to(&highest[task][figure], reaped[task][figure] + living[task][figure]);
        // The kernel keeps no virtual size of a process that has ended, but it was at least this.
        raise_to(&highest[task][VIRTUAL_BYTES], highest[task][RESIDENT_BYTES]);
    }
}

uint64_t usage_peak_bytes(void) {
    uint64_t sum = 0;
    for (uint32_t task = 0; task < spec.task_count; task++) sum += highest[task][RESIDENT_BYTES];
    return sum;
}

void usage_advance(void) {
    if (now_ms() >= next_sample_ms) {
        usage_sample();
        next_sample_ms = now_ms() + spec.sampling_ms;
    }
    wake_at(next_sample_ms);
}

void usage_put(struct buffer *to) {
    usage_sample();
    put_u8(to, *spec.counters[0] != NULL);
    for (int direction = 0; direction < 2; direction++) {
        uint64_t now = counted(direction);
        put_u64(to, now >= counted_before[direction] ? now - counted_before[direction] : 0); // Counters can be reset.
    }
    put_u32(to, spec.task_count);
    for (uint32_t task = 0; task < spec.task_count; task++) {
        put_u32(to, spec.tasks[task].rank);
        for (int figure = 0; figure < FIGURES; figure++) put_u64(to, highest[task][figure]);
    }
}
