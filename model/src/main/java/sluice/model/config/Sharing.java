package sluice.model.config;

/**
 * A partition's OverSubscribe.
 *
 * @param jobs how many may have the same CPU: 1 for NO and EXCLUSIVE
 */
public record Sharing(Sharing.Mode mode, int jobs) {
    public static final Sharing NO = new Sharing(Mode.NO, 1);
    public static final Sharing EXCLUSIVE = new Sharing(Mode.EXCLUSIVE, 1);

    private static final int DEFAULT_JOBS = 4;
    private static final int MAX_JOBS = 32_767;

    /** YES shares among the jobs that ask to; FORCE among all. */
    public enum Mode {
        NO,
        EXCLUSIVE,
        YES,
        FORCE
    }

    static Sharing parse(String value) {
        String[] parts = value.split(":", 2);
        Mode mode = Values.choice(Mode.class, parts[0]);
        if (mode == Mode.NO || mode == Mode.EXCLUSIVE) return new Sharing(mode, 1);
        return new Sharing(mode, parts.length == 1 ? DEFAULT_JOBS : Values.number(parts[1], 1, MAX_JOBS));
    }

    @Override
    public String toString() {
        return mode == Mode.NO || mode == Mode.EXCLUSIVE ? mode.name() : mode + ":" + jobs;
    }
}
