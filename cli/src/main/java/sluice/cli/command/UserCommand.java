package sluice.cli.command;

/** One command. It has no state: an instance serves every caller at once. */
public interface UserCommand {
    /** Its name, its help and the status of each of its options. */
    OptionTable<?> options();

    /** Returns the exit status. It may instead throw {@link Exit}, or {@link Refused}, which exits with 1. */
    int run(Context context);
}
