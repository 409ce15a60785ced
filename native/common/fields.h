// The fields of a frame: big-endian numbers, bytes after their 32-bit length, lists after their 32-bit count.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Bytes that grow. All zeros is an empty one.
struct buffer {
    uint8_t *bytes;
    size_t length, capacity;
};

// Bytes that belong to someone else. Each take_ function consumes from the front, and is fatal if too few are left.
struct slice {
    const uint8_t *bytes;
    size_t length;
};

// Makes room for `count` more bytes, and returns where they go. The length stays as it is.
uint8_t *buffer_room(struct buffer *buffer, size_t count);
void buffer_append(struct buffer *buffer, const void *bytes, size_t count);
void buffer_drop_front(struct buffer *buffer, size_t count);

void put_u8(struct buffer *buffer, uint8_t value);
void put_u32(struct buffer *buffer, uint32_t value);
void put_u64(struct buffer *buffer, uint64_t value);
void put_bytes(struct buffer *buffer, const void *bytes, size_t count);
void put_string(struct buffer *buffer, const char *text);
void put_strings(struct buffer *buffer, char *const *null_terminated);

uint8_t take_u8(struct slice *from);
uint32_t take_u32(struct slice *from);
uint64_t take_u64(struct slice *from);
struct slice take_bytes(struct slice *from);
// These two return copies, which the caller owns. The list ends with NULL.
char *take_string(struct slice *from);
char **take_strings(struct slice *from);
void free_strings(char **strings);

// Each program defines this.
_Noreturn void fail_on_bad_frame(void);
