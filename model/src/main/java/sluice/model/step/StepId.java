package sluice.model.step;

import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** A step's number within its job. The batch script, the nodes' hooks and sbcast's transfers have negative ones. */
public record StepId(int value) implements Comparable<StepId> {
    public static final StepId BATCH = new StepId(-1);
    /** Slurm's name for processes adopted into a job. Users may ask for it; no such step exists here. */
    public static final StepId EXTERN = new StepId(-2);

    public static final StepId PROLOG = new StepId(-3);
    public static final StepId EPILOG = new StepId(-4);

    private static final int FIRST_TRANSFER = -10;

    public static StepId transfer(int serial) {
        return new StepId(FIRST_TRANSFER - serial);
    }

    public static StepId parse(String text) {
        if (text.equalsIgnoreCase("batch")) return BATCH;
        if (text.equalsIgnoreCase("extern")) return EXTERN;
        if (text.matches("\\d{1,9}")) return new StepId(Integer.parseInt(text));
        throw new Refused(Code.BAD_VALUE, "'" + text + "' is not a step.", "Give its number, or batch.");
    }

    public boolean isBatch() {
        return equals(BATCH);
    }

    /** A hook is the site's, not the user's. */
    public boolean isHook() {
        return equals(PROLOG) || equals(EPILOG);
    }

    /** Whether it is never listed. */
    public boolean isHidden() {
        return isHook() || isTransfer();
    }

    public boolean isTransfer() {
        return value <= FIRST_TRANSFER;
    }

    @Override
    public int compareTo(StepId other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        if (isHook()) return equals(PROLOG) ? "prolog" : "epilog";
        if (isTransfer()) return "transfer" + (FIRST_TRANSFER - value);
        return isBatch() ? "batch" : equals(EXTERN) ? "extern" : Integer.toString(value);
    }
}
