package sluice.pmi.server;

/** A rank has broken the protocol or a limit. The message says how, for the step's user. */
final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int EXCERPT_CHARACTERS = 40;

    Violation(String message) {
        super(message);
    }

    static String quote(String text) {
        String start = text.length() > EXCERPT_CHARACTERS ? text.substring(0, EXCERPT_CHARACTERS) + "..." : text;
        return "'" + start.replaceAll("[^ -~]", "?") + "'";
    }
}
