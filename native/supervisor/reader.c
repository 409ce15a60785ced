#include "reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io.h"

enum outcome { READ, MISSING, FORBIDDEN, UNREADABLE };
enum { MAX_REQUEST_BYTES = 1 << 20, MAX_PIECE_BYTES = 1 << 20 };

static bool receive(struct buffer *to, size_t count) {
    for (to->length = 0; to->length < count;) {
        if (read_more(STDIN_FILENO, to, count - to->length) <= 0) return false;
    }
    return true;
}

static enum outcome fail(struct buffer *text, enum outcome outcome, const char *why) {
    buffer_append(text, why, strlen(why));
    return outcome;
}

static enum outcome fail_by_errno(struct buffer *text) {
    return fail(text, errno == ENOENT ? MISSING : errno == EACCES ? FORBIDDEN : UNREADABLE, strerror(errno));
}

static enum outcome read_open(int fd, uint64_t offset, uint32_t count, struct stat *file, struct buffer *piece) {
    if (fstat(fd, file) < 0) return fail_by_errno(piece);
    if (!S_ISREG(file->st_mode)) return fail(piece, UNREADABLE, "It is not a regular file");
    if (count == 0 || offset >= (uint64_t)file->st_size) return READ;
    ssize_t got = pread(fd, buffer_room(piece, count), count, (off_t)offset);
    if (got < 0) return fail_by_errno(piece);
    piece->length = (size_t)got;
    return READ;
}

// Opening it anew each time is what makes NFS show what another machine has written.
static enum outcome read_piece(const char *path, uint64_t offset, uint32_t count, struct stat *file,
                               struct buffer *piece) {
    if (stat(path, file) < 0) return fail_by_errno(piece);
    // Even to open a pipe or a device has effects, so for those O_PATH stands in.
    int fd = open(path, S_ISREG(file->st_mode) ? O_RDONLY | O_NONBLOCK | O_NOCTTY : O_PATH);
    if (fd < 0) return fail_by_errno(piece);
    enum outcome outcome = read_open(fd, offset, count, file, piece);
    close(fd);
    return outcome;
}

int serve_reads(void) {
    static struct buffer request, piece, answer;
    while (receive(&request, sizeof(uint32_t))) {
        uint32_t length = take_u32(&(struct slice){request.bytes, request.length});
        if (length > MAX_REQUEST_BYTES || !receive(&request, length)) return 1;
        struct slice fields = {request.bytes, request.length};
        char *path = take_string(&fields);
        uint64_t offset = take_u64(&fields);
        uint32_t count = take_u32(&fields);
        if (count > MAX_PIECE_BYTES) return 1;
        struct stat file = {0};
        piece.length = answer.length = 0;
        put_u8(&answer, read_piece(path, offset, count, &file, &piece));
        free(path);
        put_u64(&answer, (uint64_t)file.st_size);
        put_u64(&answer, (uint64_t)file.st_mtim.tv_sec * 1000 + (uint64_t)file.st_mtim.tv_nsec / 1000000);
        put_u32(&answer, (uint32_t)piece.length);
        if (!write_all(STDOUT_FILENO, answer.bytes, answer.length)) return 1;
        if (!write_all(STDOUT_FILENO, piece.bytes, piece.length)) return 1;
    }
    return 0;
}
