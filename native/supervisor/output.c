#include "output.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "files.h"
#include "io.h"
#include "relay.h"
#include "tasks.h"

enum {
    // A longer line is passed on in pieces.
    MAX_LINE_BYTES = 64 * 1024,
    // So is a line that has waited this long for its end, since it may be a prompt.
    LINE_PATIENCE_MS = 100,
    // More than this cannot have been in a pipe when its task ended; a background process is writing it.
    MAX_PIPE_BYTES = 1 << 20,
};

struct stream {
    const struct task_spec *task;
    int fd, source;
    struct buffer line;
    bool mid_line;
    int64_t flush_at_ms;
    ssize_t owed_bytes; // While positive, it is read without waiting until it is empty.
};

static struct output {
    struct stream streams[2];
    bool end_due;
} * outputs;

static bool finishing;

void output_prepare(void) {
    outputs = resize(NULL, spec.task_count * sizeof *outputs);
    for (uint32_t i = 0; i < spec.task_count; i++)
        outputs[i] = (struct output){{{.source = -1}, {.source = -1}}, false};
}

void output_add(uint32_t task, int fd, int source) {
    outputs[task].streams[fd - STDOUT_FILENO] =
        (struct stream){.task = &spec.tasks[task], .fd = fd, .source = source, .flush_at_ms = NEVER};
}

static bool is_labelled(const struct stream *stream) {
    return stream->task->routes[stream->fd].kind == ROUTE_LABELLED_FILE;
}

static bool may_read(const struct stream *stream) {
    if (stream->source < 0) return false;
    return is_labelled(stream) ? files_have_room(stream->task->routes[stream->fd].file) : relay_has_room();
}

static void write_labelled(const struct stream *stream, size_t count) {
    static struct buffer labelled;
    labelled.length = 0;
    for (const uint8_t *line = stream->line.bytes, *end = line + count; line < end;) {
        const uint8_t *newline = memchr(line, '\n', (size_t)(end - line));
        const uint8_t *next = newline ? newline + 1 : end;
        if (line > stream->line.bytes || !stream->mid_line)
            buffer_append(&labelled, stream->task->label, strlen(stream->task->label));
        buffer_append(&labelled, line, (size_t)(next - line));
        line = next;
    }
    files_write(stream->task->routes[stream->fd].file, labelled.bytes, labelled.length);
}

static void pass_on(struct stream *stream, size_t count) {
    if (count == 0) return;
    if (is_labelled(stream))
        write_labelled(stream, count);
    else
        relay_data(stream->task->rank, stream->fd, !stream->mid_line, (struct slice){stream->line.bytes, count});
    stream->mid_line = stream->line.bytes[count - 1] != '\n';
    stream->flush_at_ms = NEVER;
    buffer_drop_front(&stream->line, count);
}

static void end_stream(struct stream *stream) {
    // Or the next label would start in the middle of this line.
    bool line_open = stream->line.length > 0 || stream->mid_line;
    if (is_labelled(stream) && *stream->task->label && line_open) put_u8(&stream->line, '\n');
    pass_on(stream, stream->line.length);
    close_once(&stream->source);
    stream->owed_bytes = 0;
}

static void pass_lines(struct stream *stream) {
    struct buffer *line = &stream->line;
    const uint8_t *newline = memrchr(line->bytes, '\n', line->length);
    if (spec.unbuffered || (!newline && line->length == MAX_LINE_BYTES))
        pass_on(stream, line->length);
    else if (newline)
        pass_on(stream, (size_t)(newline + 1 - line->bytes));
    if (line->length > 0 && stream->flush_at_ms == NEVER && !is_labelled(stream))
        stream->flush_at_ms = now_ms() + LINE_PATIENCE_MS;
}

static void read_stream(void *subject) {
    struct stream *stream = subject;
    if (!may_read(stream)) return;
    ssize_t got = read_more(stream->source, &stream->line, MAX_LINE_BYTES - stream->line.length);
    if (got == 0 || (got < 0 && errno != EAGAIN)) {
        end_stream(stream);
        return;
    }
    if (got > 0) pass_lines(stream);
    if (stream->owed_bytes <= 0) return;
    stream->owed_bytes = got < 0 ? 0 : stream->owed_bytes - got;
    if (stream->owed_bytes > 0) return;
    if (finishing)
        end_stream(stream);
    else if (!is_labelled(stream))
        pass_on(stream, stream->line.length);
}

static void owe_all(struct output *output) {
    for (int i = 0; i < 2; i++)
        if (output->streams[i].source >= 0) output->streams[i].owed_bytes = MAX_PIPE_BYTES;
}

void output_task_ended(uint32_t task) {
    outputs[task].end_due = true;
    owe_all(&outputs[task]);
}

void output_finish(void) {
    finishing = true;
    for (uint32_t i = 0; i < spec.task_count; i++) owe_all(&outputs[i]);
}

static void advance_stream(struct stream *stream) {
    while (stream->owed_bytes > 0 && may_read(stream)) read_stream(stream);
    // The rest of the line may have been in the pipe all along, while the relay was full.
    if (may_read(stream) && now_ms() >= stream->flush_at_ms) read_stream(stream);
    if (!may_read(stream)) return;
    if (now_ms() >= stream->flush_at_ms) pass_on(stream, stream->line.length);
    wake_at(stream->flush_at_ms);
    watch(stream->source, POLLIN, read_stream, stream);
}

void output_advance(void) {
    static uint32_t first; // Taking turns keeps one talkative task from having all the room.
    first = (first + 1) % spec.task_count;
    for (uint32_t turn = 0; turn < spec.task_count; turn++) {
        uint32_t task = (first + turn) % spec.task_count;
        struct output *output = &outputs[task];
        advance_stream(&output->streams[0]);
        advance_stream(&output->streams[1]);
        if (output->end_due && output->streams[0].owed_bytes <= 0 && output->streams[1].owed_bytes <= 0) {
            output->end_due = false;
            relay_task_ended(&tasks[task]);
        }
    }
}

bool output_finished(void) {
    for (uint32_t i = 0; i < spec.task_count; i++)
        if (outputs[i].end_due || outputs[i].streams[0].source >= 0 || outputs[i].streams[1].source >= 0) return false;
    return true;
}
