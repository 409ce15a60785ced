package sluice.model.refusal;

/**
 * A request turned down. The code carries Slurm's wording, which scripts parse; the cause and the remedy are ours, and
 * are whole sentences.
 */
public record Refusal(Code code, String cause, String remedy) {
    /** Our own words: the cause, then the remedy. */
    public String explanation() {
        return remedy.isEmpty() ? cause : cause + " " + remedy;
    }
}
