package sluice.model.size;

import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** The binary units, by the letters that Slurm prints. */
public enum SizeUnit {
    BYTE("", 0),
    KIB("K", 10),
    MIB("M", 20),
    GIB("G", 30),
    TIB("T", 40),
    PIB("P", 50);

    static final int STEP = 1024;

    private final String letter;
    private final int bits;

    SizeUnit(String letter, int bits) {
        this.letter = letter;
        this.bits = bits;
    }

    /** Reads the value of --units, of which only the first letter counts. */
    public static SizeUnit parse(String text) {
        for (SizeUnit unit : values()) {
            if (unit != BYTE && text.regionMatches(true, 0, unit.letter, 0, 1)) return unit;
        }
        throw new Refused(Code.BAD_VALUE, Excerpt.of(text) + " is not a unit.", "Choose K, M, G, T or P.");
    }

    public long bytes() {
        return 1L << bits;
    }

    public String letter() {
        return letter;
    }
}
