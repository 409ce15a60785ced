#include "claim.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io.h"
#include "protocol.h"
#include "spec.h"

// An exit record with a line of text fits in this much. A task has its status, rank and usage there.
enum { RECORD_BYTES = 1024, RECORD_BYTES_PER_TASK = 64 };

static int claim;

static bool is_full(int error) {
    return error == ENOSPC || error == EDQUOT;
}

// Most records fit in the block that the claim has been given already, and then this costs the disk nothing.
static bool reserve_record(void) {
    off_t bytes = (off_t)(spec.claim.length + RECORD_BYTES + (size_t)spec.task_count * RECORD_BYTES_PER_TASK);
    struct stat file;
    if (fstat(claim, &file) == 0 && bytes <= file.st_blksize) return true;
    return fallocate(claim, FALLOC_FL_KEEP_SIZE, 0, bytes) == 0 || !is_full(errno);
}

void claim_take(int connection) {
    claim = open(spec.claim_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (claim < 0 && errno == EEXIST) _exit(0);
    // A lock of this kind is not inherited, so no task can make us seem alive.
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (claim >= 0 && fcntl(claim, F_SETLKW, &whole) == 0 && write_all(claim, spec.claim.bytes, spec.claim.length) &&
        reserve_record())
        return;
    int error = errno;
    if (claim >= 0) unlink(spec.claim_path);
    refuse(connection, "Could not claim the step in the node's spool", error);
    _exit(1);
}

void claim_record(const struct buffer *exit_record) {
    // A file system that copies on write keeps no promise of room.
    while (!write_all(claim, exit_record->bytes, exit_record->length) && is_full(errno)) {
        sleep(1);
        lseek(claim, (off_t)spec.claim.length, SEEK_SET);
    }
}
