// Small things to do with descriptors.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "../common/fields.h"

bool write_all(int fd, const void *bytes, size_t count);

// Reads at most `count` more bytes into the buffer. Returns as read does.
ssize_t read_more(int fd, struct buffer *to, size_t count);

// Replaces the buffer's content with the file's, and a NUL.
bool read_text(const char *path, struct buffer *to);

// The number that follows the label in the file, or 0.
uint64_t read_number(const char *path, const char *label);

// Closes it unless it is -1, and sets it to -1.
void close_once(int *fd);

// A listening socket that does not block, in place of whatever had the path; or -1.
int listen_at(const char *path);
