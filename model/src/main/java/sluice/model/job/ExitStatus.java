package sluice.model.job;

import sluice.model.signal.Signals;

/** How a process ended: with a code, or by a signal. Slurm writes it as {@code code:signal}. */
public record ExitStatus(int code, int signal) {
    public static final ExitStatus SUCCESS = new ExitStatus(0, 0);

    /** Slurm's own mark, which is no signal. */
    public static final ExitStatus OUT_OF_MEMORY = new ExitStatus(0, Signals.OUT_OF_MEMORY);

    public boolean succeeded() {
        return code == 0 && signal == 0;
    }

    /** As a shell's {@code $?} has it. */
    public int shellStatus() {
        if (equals(OUT_OF_MEMORY)) return 1;
        return signal == 0 ? code : 128 + signal;
    }

    /** Running out of memory is the worst, since it explains how the rest ended. */
    public ExitStatus worse(ExitStatus other) {
        if (equals(OUT_OF_MEMORY) || other.equals(OUT_OF_MEMORY)) return OUT_OF_MEMORY;
        return other.shellStatus() > shellStatus() ? other : this;
    }

    @Override
    public String toString() {
        return code + ":" + signal;
    }
}
