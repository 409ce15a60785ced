package sluice.messaging.libc;

import java.io.IOException;

/** A system call failed. */
public final class SystemError extends IOException {
    public static final int EAGAIN = 11;
    public static final int EINPROGRESS = 115;

    private static final long serialVersionUID = 1;
    private static final int MAX_TEXT = 1024;

    private final int errno;

    SystemError(String function, int errno) {
        super(function + ": "
                + Libc.memoryAt(Libc.STRERROR.quick(errno, 0), MAX_TEXT).getString(0));
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }
}
