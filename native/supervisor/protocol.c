#include "protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "../common/memory.h"

size_t frame_begin(struct buffer *to, enum frame_type type) {
    size_t start = to->length;
    put_u32(to, 0);
    put_u8(to, (uint8_t)type);
    return start;
}

void frame_end(struct buffer *to, size_t start) {
    size_t end = to->length;
    to->length = start;
    put_u32(to, (uint32_t)(end - start - sizeof(uint32_t)));
    to->length = end;
}

bool take_frame(struct slice *from, struct slice *frame) {
    if (from->length < sizeof(uint32_t)) return false;
    struct slice ahead = *from;
    size_t length = take_u32(&ahead);
    if (length > MAX_FRAME_BYTES) fail_on_bad_frame();
    if (length > ahead.length) return false;
    *frame = take_bytes(from);
    return true;
}

void refuse(int connection, const char *what, int error) {
    struct buffer frame = {0};
    char *text = formatted("%s: %s", what, strerror(error));
    size_t start = frame_begin(&frame, FRAME_REFUSED);
    put_string(&frame, text);
    frame_end(&frame, start);
    send(connection, frame.bytes, frame.length, MSG_NOSIGNAL | MSG_DONTWAIT);
    free(text);
    free(frame.bytes);
}

// The agent treats both as it does any death of a supervisor.
void fail_on_bad_frame(void) {
    abort();
}

void fail_on_no_memory(void) {
    abort();
}
