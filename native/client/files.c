#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"
#include "report.h"

// A pipe can be read only once, so what it gave is kept for later runs of the command.
struct stream {
    struct stream *next;
    char *path;
    int fd;
    bool ended;
    struct buffer seen;
};

struct range {
    uint64_t offset;
    size_t length;
};

static struct stream *streams;

static struct range take_range(struct slice *fields) {
    uint64_t offset = take_u64(fields);
    size_t length = take_u32(fields);
    if (length > MAX_PIECE_BYTES) fail_on_bad_frame();
    return (struct range){offset, length};
}

// Reads until the buffer is `length` long or the file ends. Returns 0 or an errno.
static int fill(struct stream *from, uint64_t length) {
    while (!from->ended && from->seen.length < length) {
        size_t size = length - from->seen.length < MAX_PIECE_BYTES ? length - from->seen.length : MAX_PIECE_BYTES;
        ssize_t count = read(from->fd, buffer_room(&from->seen, size), size);
        if (count > 0)
            from->seen.length += (size_t)count;
        else if (count == 0)
            from->ended = true;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = from->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static void reply_from(struct stream *stream, uint32_t call, struct range range) {
    int error = fill(stream, range.offset + range.length);
    struct buffer *reply = reply_begin(call, error);
    size_t left = range.offset < stream->seen.length ? stream->seen.length - range.offset : 0;
    if (!error)
        put_bytes(reply, left ? stream->seen.bytes + range.offset : NULL, left < range.length ? left : range.length);
    frame_send();
}

static void read_path(uint32_t call, const char *path, struct range range) {
    for (struct stream *stream = streams; stream; stream = stream->next) {
        if (strcmp(stream->path, path) != 0) continue;
        reply_from(stream, call, range);
        return;
    }
    struct stream file = {.fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC)};
    if (file.fd >= 0 && lseek(file.fd, (off_t)range.offset, SEEK_SET) >= 0) {
        reply_from(&file, call, (struct range){0, range.length});
        free(file.seen.bytes);
    } else if (file.fd >= 0 && errno == ESPIPE) {
        file.path = formatted("%s", path);
        file.next = streams;
        streams = memcpy(resize(NULL, sizeof file), &file, sizeof file);
        reply_from(streams, call, range);
        return;
    } else {
        reply_begin(call, errno);
        frame_send();
    }
    if (file.fd >= 0) close(file.fd);
}

void files_read(uint32_t call, struct slice fields) {
    char *path = take_string(&fields);
    read_path(call, path, take_range(&fields));
    free(path);
}

void files_read_all_input(uint32_t call, struct slice fields) {
    static struct stream input = {.fd = STDIN_FILENO};
    reply_from(&input, call, take_range(&fields));
}

static void put_time(struct buffer *reply, struct timespec time) {
    put_u64(reply, (uint64_t)time.tv_sec);
    put_u32(reply, (uint32_t)time.tv_nsec);
}

void files_stat(uint32_t call, struct slice fields) {
    char *path = take_string(&fields);
    struct stat facts;
    int error = stat(path, &facts) == 0 ? 0 : errno;
    free(path);
    struct buffer *reply = reply_begin(call, error);
    if (!error) {
        put_u64(reply, (uint64_t)facts.st_size);
        put_u32(reply, facts.st_mode & 07777);
        put_u8(reply, S_ISDIR(facts.st_mode));
        put_time(reply, facts.st_atim);
        put_time(reply, facts.st_mtim);
    }
    frame_send();
}

void make_parent_folders(const char *path) {
    char *parent = formatted("%s", path);
    for (char *slash = strchr(parent, '/'); slash && slash[strspn(slash, "/")]; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
}

// Returns 0 or an errno.
static int write_path(const char *path, int flags, mode_t mode, struct slice bytes) {
    int fd = open(path, flags, mode);
    if (fd < 0 && errno == ENOENT) {
        make_parent_folders(path);
        fd = open(path, flags, mode);
    }
    if (fd < 0) return errno;
    int error = 0;
    for (size_t written = 0; !error && written < bytes.length;) {
        ssize_t count = write(fd, bytes.bytes + written, bytes.length - written);
        if (count >= 0)
            written += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    return close(fd) == 0 || error ? error : errno;
}

void files_write(uint32_t call, struct slice fields) {
    char *path = take_string(&fields);
    int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC | (take_u8(&fields) ? O_APPEND : O_TRUNC);
    mode_t mode = take_u32(&fields);
    reply_begin(call, write_path(path, flags, mode, take_bytes(&fields)));
    frame_send();
    free(path);
}
