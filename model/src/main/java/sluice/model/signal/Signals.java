package sluice.model.signal;

import java.util.List;
import java.util.Locale;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Signal numbers, as on Linux for x86 and Arm. */
public final class Signals {
    public static final int HUP = 1;
    public static final int INT = 2;
    public static final int QUIT = 3;
    public static final int ABRT = 6;
    public static final int KILL = 9;
    public static final int USR1 = 10;
    public static final int SEGV = 11;
    public static final int USR2 = 12;
    public static final int PIPE = 13;
    public static final int ALRM = 14;
    public static final int TERM = 15;
    public static final int CHLD = 17;
    public static final int CONT = 18;
    public static final int STOP = 19;
    public static final int TSTP = 20;
    public static final int TTIN = 21;
    public static final int TTOU = 22;
    public static final int URG = 23;
    public static final int XCPU = 24;
    public static final int WINCH = 28;
    public static final int RTMIN = 34;
    public static final int RTMAX = 64;

    /** Stands where a signal would, for a task that ran out of memory. */
    public static final int OUT_OF_MEMORY = 125;

    private record Signal(String name, String description) {}

    /** In the order of their numbers, from 1. */
    private static final List<Signal> NAMED = List.of(
            new Signal("HUP", "Hangup"),
            new Signal("INT", "Interrupt"),
            new Signal("QUIT", "Quit"),
            new Signal("ILL", "Illegal instruction"),
            new Signal("TRAP", "Trace/breakpoint trap"),
            new Signal("ABRT", "Aborted"),
            new Signal("BUS", "Bus error"),
            new Signal("FPE", "Floating point exception"),
            new Signal("KILL", "Killed"),
            new Signal("USR1", "User defined signal 1"),
            new Signal("SEGV", "Segmentation fault"),
            new Signal("USR2", "User defined signal 2"),
            new Signal("PIPE", "Broken pipe"),
            new Signal("ALRM", "Alarm clock"),
            new Signal("TERM", "Terminated"),
            new Signal("STKFLT", "Stack fault"),
            new Signal("CHLD", "Child exited"),
            new Signal("CONT", "Continued"),
            new Signal("STOP", "Stopped (signal)"),
            new Signal("TSTP", "Stopped"),
            new Signal("TTIN", "Stopped (tty input)"),
            new Signal("TTOU", "Stopped (tty output)"),
            new Signal("URG", "Urgent I/O condition"),
            new Signal("XCPU", "CPU time limit exceeded"),
            new Signal("XFSZ", "File size limit exceeded"),
            new Signal("VTALRM", "Virtual timer expired"),
            new Signal("PROF", "Profiling timer expired"),
            new Signal("WINCH", "Window changed"),
            new Signal("IO", "I/O possible"),
            new Signal("PWR", "Power failure"),
            new Signal("SYS", "Bad system call"));

    private Signals() {}

    /** Reads a number from 1 to 64, or a name in any case, with or without SIG. */
    public static int parse(String text) {
        String word = text.strip().toUpperCase(Locale.ROOT);
        long number = Digits.value(word);
        if (number >= 1 && number <= RTMAX) return (int) number;
        String name = word.startsWith("SIG") ? word.substring("SIG".length()) : word;
        for (int i = 0; i < NAMED.size(); i++) {
            if (NAMED.get(i).name().equals(name)) return i + 1;
        }
        throw new Refused(
                Code.BAD_VALUE,
                Excerpt.of(text) + " is not a signal.",
                "Give a name such as USR1, or a number from 1 to 64.");
    }

    /** The name without SIG, or the number if it has none. */
    public static String name(int signal) {
        return isNamed(signal) ? NAMED.get(signal - 1).name() : Integer.toString(signal);
    }

    /** What strsignal says, and so what Slurm prints for a task that died of it. */
    public static String describe(int signal) {
        if (signal == OUT_OF_MEMORY) return "Out Of Memory";
        if (isNamed(signal)) return NAMED.get(signal - 1).description();
        return signal >= RTMIN && signal <= RTMAX ? "Real-time signal " + (signal - RTMIN) : "Unknown signal " + signal;
    }

    private static boolean isNamed(int signal) {
        return signal >= 1 && signal <= NAMED.size();
    }
}
