#include "relay.h"

#include "protocol.h"

enum {
    MAX_UNACKNOWLEDGED_BYTES = 512 * 1024,
    // Notices do not wait for room, but are dropped beyond this.
    MAX_BYTES_WITH_NOTICES = 2 * MAX_UNACKNOWLEDGED_BYTES,
    // What is kept for guests after the owner is done with it.
    RECENT_BYTES = 256 * 1024,
};

static struct buffer frames;
static uint64_t first, acknowledged; // Positions: of the buffer's start, and of the first byte that the owner lacks.
static bool abandoned;

static uint64_t end(void) {
    return first + frames.length;
}

// The first boundary between frames that is not before the position.
static uint64_t boundary_from(uint64_t position) {
    struct slice rest = {frames.bytes, frames.length}, skipped;
    while (end() - rest.length < position && take_frame(&rest, &skipped)) continue;
    return end() - rest.length;
}

bool relay_has_room(void) {
    return end() - acknowledged < MAX_UNACKNOWLEDGED_BYTES;
}

void relay_acknowledge(uint64_t offset) {
    if (offset > acknowledged) acknowledged = offset < end() ? offset : end();
    if (acknowledged - first < 2 * RECENT_BYTES) return;
    uint64_t kept = boundary_from(acknowledged - RECENT_BYTES);
    buffer_drop_front(&frames, kept - first);
    first = kept;
}

static void seal(size_t start) {
    put_u64(&frames, end() + sizeof(uint64_t));
    frame_end(&frames, start);
    if (abandoned || !spec.relayed) relay_acknowledge(end());
}

void relay_data(uint32_t rank, int stream, bool starts_line, struct slice bytes) {
    size_t start = frame_begin(&frames, FRAME_DATA);
    put_u32(&frames, rank);
    put_u8(&frames, (uint8_t)stream);
    put_u8(&frames, starts_line);
    put_bytes(&frames, bytes.bytes, bytes.length);
    seal(start);
}

void relay_notice(struct slice line) {
    if (end() - acknowledged + line.length > MAX_BYTES_WITH_NOTICES) return;
    size_t start = frame_begin(&frames, FRAME_NOTICE);
    put_bytes(&frames, line.bytes, line.length);
    seal(start);
}

void relay_task_ended(const struct task *task) {
    size_t start = frame_begin(&frames, FRAME_TASK_ENDED);
    put_u32(&frames, task->spec->rank);
    tasks_put_status(&frames, task);
    seal(start);
}

bool relay_acknowledged(void) {
    return acknowledged == end();
}

void relay_abandon(void) {
    abandoned = true;
    relay_acknowledge(end());
}

uint64_t relay_resume_at(uint64_t offset, bool owner) {
    if (owner) relay_acknowledge(offset);
    return boundary_from(owner ? acknowledged : offset);
}

bool relay_from(uint64_t position, struct slice *bytes) {
    if (position < first) return false;
    *bytes = (struct slice){position < end() ? frames.bytes + (position - first) : NULL, end() - position};
    return true;
}
