package sluice.cli.terminal;

/** The caller could not use a file. The message is the system's, such as "No such file or directory". */
public final class CallerFileException extends Exception {
    /** ENOENT. */
    public static final int NO_SUCH_FILE = 2;

    private static final long serialVersionUID = 1;

    private final int errno;

    public CallerFileException(int errno, String message) {
        super(message, null, false, false);
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }
}
