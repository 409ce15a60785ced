#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "files.h"
#include "io.h"
#include "tasks.h"
#include "terminal.h"

enum {
    PIECE_BYTES = 64 * 1024,
    RELEASE_BYTES = 1 << 20,
    // A task may fall this far behind. If it then reads nothing for so long while another waits, its input ends.
    MAX_LAG_BYTES = 256 << 20,
    MAX_IDLE_MS = 10 * 1000,
    // After this long without a reader here, input is taken for the sake of the readers on other nodes.
    SHARED_PATIENCE_MS = 1000,
};

static const uint64_t GUEST_OFFSET = UINT64_MAX;

static struct reader {
    int sink;
    uint64_t position;
    int64_t fed_at_ms;
} * readers;

static int backlog = -1;
static uint64_t length, released; // Of the backlog.
static uint64_t owner_offset;
static bool ended;

void input_prepare(void) {
    readers = resize(NULL, spec.task_count * sizeof *readers);
    for (uint32_t i = 0; i < spec.task_count; i++) readers[i].sink = -1;
}

void input_add(uint32_t task, int sink) {
    readers[task] = (struct reader){sink, 0, now_ms()};
}

void input_remove(uint32_t task) {
    close_once(&readers[task].sink);
}

static void cut_off(struct reader *reader, const char *why) {
    char *text = formatted("The input of task %u ends early: %s", spec.tasks[reader - readers].rank, why);
    note(text);
    free(text);
    close_once(&reader->sink);
}

static struct survey {
    uint32_t count;
    struct reader *slowest, *fastest;
    int64_t fed_at_ms;
} survey(void) {
    struct survey found = {0};
    for (struct reader *reader = readers; reader < readers + spec.task_count; reader++) {
        if (reader->sink < 0) continue;
        if (!found.slowest || reader->position < found.slowest->position) found.slowest = reader;
        if (!found.fastest || reader->position > found.fastest->position) found.fastest = reader;
        if (reader->fed_at_ms > found.fed_at_ms) found.fed_at_ms = reader->fed_at_ms;
        found.count++;
    }
    return found;
}

static bool is_past(int64_t time_ms) {
    if (now_ms() >= time_ms) return true;
    wake_at(time_ms);
    return false;
}

static bool has_room(struct survey all) {
    bool hungry = length - all.fastest->position < PIECE_BYTES;
    if (length - all.slowest->position < MAX_LAG_BYTES)
        return hungry || (spec.input_shared && is_past(all.fed_at_ms + SHARED_PATIENCE_MS));
    if (hungry && is_past(all.slowest->fed_at_ms + MAX_IDLE_MS)) {
        cut_off(all.slowest, "it has stopped reading, 256 MiB behind another task.");
        wake_at(0);
    }
    return false;
}

// A lone reader is never far behind, and what is typed at a terminal should not reach a disk.
static int make_backlog(uint32_t reader_count) {
    if (reader_count == 1 && !spec.input_shared) return memfd_create("input", MFD_CLOEXEC);
    char name[] = "sockets/input-XXXXXX";
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0) unlink(name);
    return fd;
}

static void keep(struct slice bytes, struct survey all) {
    if (backlog < 0) backlog = make_backlog(all.count);
    if (backlog < 0 || !write_all(backlog, bytes.bytes, bytes.length)) {
        const char *why = strerror(errno);
        for (uint32_t i = 0; i < spec.task_count; i++)
            if (readers[i].sink >= 0) cut_off(&readers[i], why);
        return;
    }
    length += bytes.length;
    if (all.slowest->position - released >= RELEASE_BYTES) {
        uint64_t count = (all.slowest->position - released) / RELEASE_BYTES * RELEASE_BYTES;
        fallocate(backlog, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)released, (off_t)count);
        released += count;
    }
}

bool input_offer(struct slice fields) {
    if (tasks[0].phase == TASK_WAITING) return false;
    uint64_t offset = take_u64(&fields);
    struct slice bytes = take_bytes(&fields);
    uint64_t end_offset = offset + bytes.length;
    if (offset != GUEST_OFFSET) {
        if (bytes.length == 0) ended = true;
        if (end_offset <= owner_offset)
            bytes.length = 0;
        else if (offset < owner_offset)
            bytes = (struct slice){bytes.bytes + (owner_offset - offset), end_offset - owner_offset};
    }
    struct survey all = survey();
    if (!ended && bytes.length > 0 && all.count > 0) {
        if (!has_room(all)) return false;
        keep(bytes, all);
    }
    if (offset != GUEST_OFFSET && end_offset > owner_offset) owner_offset = end_offset;
    wake_at(0);
    return true;
}

static void feed(void *subject) {
    static uint8_t piece[PIECE_BYTES];
    struct reader *reader = subject;
    if (reader->sink < 0) return;
    if (reader->position == length) {
        bool terminal = spec.tasks[reader - readers].routes[STDIN_FILENO].kind == ROUTE_TERMINAL;
        if (!terminal || terminal_end_input()) close_once(&reader->sink);
        return;
    }
    ssize_t count = pread(backlog, piece, sizeof piece, (off_t)reader->position);
    if (count > 0) count = write(reader->sink, piece, (size_t)count);
    if (count > 0)
        *reader = (struct reader){reader->sink, reader->position + (uint64_t)count, now_ms()};
    else if (count == 0 || errno != EAGAIN)
        close_once(&reader->sink);
}

void input_advance(void) {
    for (struct reader *reader = readers; reader < readers + spec.task_count; reader++)
        if (reader->sink >= 0 && (reader->position < length || ended)) watch(reader->sink, POLLOUT, feed, reader);
}
