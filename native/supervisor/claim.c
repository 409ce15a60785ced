#include "claim.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "io.h"
#include "protocol.h"
#include "spec.h"

static int claim;

void claim_take(int connection) {
    claim = open(spec.claim_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (claim < 0 && errno == EEXIST) _exit(0);
    // A lock of this kind is not inherited, so no task can make us seem alive.
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (claim >= 0 && fcntl(claim, F_SETLKW, &whole) == 0 && write_all(claim, spec.claim.bytes, spec.claim.length))
        return;
    int error = errno;
    if (claim >= 0) unlink(spec.claim_path);
    refuse(connection, "Could not claim the step in the node's spool", error);
    _exit(1);
}

void claim_record(const struct buffer *exit_record) {
    write_all(claim, exit_record->bytes, exit_record->length);
}
