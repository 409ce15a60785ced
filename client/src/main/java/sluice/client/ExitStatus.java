package sluice.client;

/**
 * How a job's script ended.
 *
 * @param code its exit code; 0 if a signal ended it
 * @param signal the number of the signal that ended it; 0 if it exited
 */
public record ExitStatus(int code, int signal) {
    /** {@return the one number that a shell's {@code $?} would hold: the code, or 128 plus the signal} */
    public int shellStatus() {
        return signal == 0 ? code : 128 + signal;
    }
}
