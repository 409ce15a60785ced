#include "io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096 };

bool write_all(int fd, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t written = write(fd, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

ssize_t read_more(int fd, struct buffer *to, size_t count) {
    ssize_t got = read(fd, buffer_room(to, count), count);
    if (got > 0) to->length += (size_t)got;
    return got;
}

bool read_text(const char *path, struct buffer *to) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    to->length = 0;
    while (read_more(fd, to, PAGE_BYTES) > 0) continue;
    close(fd);
    put_u8(to, '\0');
    return true;
}

uint64_t read_number(const char *path, const char *label) {
    static struct buffer text;
    const char *found = read_text(path, &text) ? strstr((char *)text.bytes, label) : NULL;
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

void close_once(int *fd) {
    if (*fd >= 0) close(*fd);
    *fd = -1;
}

int listen_at(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    unlink(path);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && (bind(fd, (struct sockaddr *)&address, sizeof address) < 0 || listen(fd, SOMAXCONN) < 0))
        close_once(&fd);
    return fd;
}
