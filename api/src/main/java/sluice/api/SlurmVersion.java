package sluice.api;

/** The Slurm whose commands and documents these are. Tools parse it to learn which options exist. */
public final class SlurmVersion {
    public static final int MAJOR = 24;
    public static final int MINOR = 5;
    public static final int MICRO = 0;
    public static final String RELEASE = "%d.%02d.%d".formatted(MAJOR, MINOR, MICRO);

    private SlurmVersion() {}
}
