package sluice.model.job;

/** How a process ended: with a code, or by a signal. Slurm writes it as {@code code:signal}. */
public record ExitStatus(int code, int signal) {
    public static final ExitStatus SUCCESS = new ExitStatus(0, 0);

    public boolean succeeded() {
        return code == 0 && signal == 0;
    }

    /** As a shell's {@code $?} has it. */
    public int shellStatus() {
        return signal == 0 ? code : 128 + signal;
    }

    public ExitStatus worse(ExitStatus other) {
        return other.shellStatus() > shellStatus() ? other : this;
    }

    @Override
    public String toString() {
        return code + ":" + signal;
    }
}
