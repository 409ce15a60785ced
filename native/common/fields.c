#include "fields.h"

#include <stdlib.h>
#include <string.h>

#include "memory.h"

uint8_t *buffer_room(struct buffer *buffer, size_t count) {
    if (!buffer->bytes || buffer->capacity - buffer->length < count) {
        buffer->capacity = 2 * buffer->length + count;
        buffer->bytes = resize(buffer->bytes, buffer->capacity);
    }
    return buffer->bytes + buffer->length;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t count) {
    if (count == 0) return;
    memcpy(buffer_room(buffer, count), bytes, count);
    buffer->length += count;
}

void buffer_drop_front(struct buffer *buffer, size_t count) {
    if (count == 0) return;
    buffer->length -= count;
    memmove(buffer->bytes, buffer->bytes + count, buffer->length);
}

void put_u8(struct buffer *buffer, uint8_t value) {
    buffer_append(buffer, &value, 1);
}

void put_u32(struct buffer *buffer, uint32_t value) {
    uint8_t bytes[] = {(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    buffer_append(buffer, bytes, sizeof bytes);
}

void put_u64(struct buffer *buffer, uint64_t value) {
    put_u32(buffer, (uint32_t)(value >> 32));
    put_u32(buffer, (uint32_t)value);
}

void put_bytes(struct buffer *buffer, const void *bytes, size_t count) {
    put_u32(buffer, (uint32_t)count);
    buffer_append(buffer, bytes, count);
}

void put_string(struct buffer *buffer, const char *text) {
    put_bytes(buffer, text, strlen(text));
}

void put_strings(struct buffer *buffer, char *const *null_terminated) {
    uint32_t count = 0;
    while (null_terminated[count]) count++;
    put_u32(buffer, count);
    for (uint32_t i = 0; i < count; i++) put_string(buffer, null_terminated[i]);
}

static const uint8_t *take(struct slice *from, size_t count) {
    if (from->length < count) fail_on_bad_frame();
    const uint8_t *taken = from->bytes;
    from->bytes += count;
    from->length -= count;
    return taken;
}

uint8_t take_u8(struct slice *from) {
    return *take(from, 1);
}

uint32_t take_u32(struct slice *from) {
    const uint8_t *bytes = take(from, 4);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

uint64_t take_u64(struct slice *from) {
    uint64_t high = take_u32(from);
    return high << 32 | take_u32(from);
}

struct slice take_bytes(struct slice *from) {
    size_t length = take_u32(from);
    return (struct slice){take(from, length), length};
}

char *take_string(struct slice *from) {
    struct slice text = take_bytes(from);
    char *copy = memcpy(resize(NULL, text.length + 1), text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}

char **take_strings(struct slice *from) {
    size_t count = take_u32(from);
    if (count > from->length / sizeof(uint32_t)) fail_on_bad_frame();
    char **strings = resize(NULL, (count + 1) * sizeof *strings);
    for (size_t i = 0; i < count; i++) strings[i] = take_string(from);
    strings[count] = NULL;
    return strings;
}

void free_strings(char **strings) {
    for (char **string = strings; *string; string++) free(*string);
    free(strings);
}
