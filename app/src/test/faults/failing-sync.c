/* Preloaded, it makes a disk take writes but fail to flush them, for as long as the file $FAILING_SYNC exists. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int flush(long call, int descriptor) {
    const char *flag = getenv("FAILING_SYNC");
    if (flag == NULL || access(flag, F_OK) != 0) return (int)syscall(call, descriptor);
    errno = EIO;
    return -1;
}

int fsync(int descriptor) {
    return flush(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    return flush(SYS_fdatasync, descriptor);
}
