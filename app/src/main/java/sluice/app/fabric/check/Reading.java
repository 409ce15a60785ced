package sluice.app.fabric.check;

import java.util.List;
import java.util.Optional;

/**
 * What one pair of nodes measured.
 *
 * @param failure why it has no figures, or empty
 */
record Reading(String one, String other, Way way, double micros, double megabytesPerSecond, String failure) {
    /** What lies between the two. */
    enum Way {
        NETWORK,
        /** One machine's network stack, as between containers. */
        ONE_MACHINE,
        /** No network at all. */
        MEMORY
    }

    /** Sets its lines apart from whatever else a job prints. */
    private static final String MARK = "pair";

    private static final int MAX_FAILURE_CHARACTERS = 150;

    static Reading failed(String one, String other, Way way, String failure) {
        String plain = failure.replaceAll("[^ -~]", " ");
        return new Reading(one, other, way, 0, 0, plain.substring(0, Math.min(plain.length(), MAX_FAILURE_CHARACTERS)));
    }

    static Optional<Reading> parse(String line) {
        List<String> words = List.of(line.split("\t", -1));
        if (words.size() != 7 || !words.getFirst().equals(MARK)) return Optional.empty();
        return Optional.of(new Reading(
                words.get(1),
                words.get(2),
                Way.valueOf(words.get(3)),
                Double.parseDouble(words.get(4)),
                Double.parseDouble(words.get(5)),
                words.get(6)));
    }

    String line() {
        return String.join(
                "\t",
                MARK,
                one,
                other,
                way.name(),
                Double.toString(micros),
                Double.toString(megabytesPerSecond),
                failure);
    }

    boolean hasFailed() {
        return !failure.isEmpty();
    }

    String partnerOf(String node) {
        return node.equals(one) ? other : one;
    }

    /** Disturbances only ever slow a pair down, so of two readings the better figures are the truer. */
    Reading bestWith(Reading again) {
        if (again.hasFailed()) return again;
        return new Reading(
                one,
                other,
                way,
                Math.min(micros, again.micros),
                Math.max(megabytesPerSecond, again.megabytesPerSecond),
                "");
    }
}
