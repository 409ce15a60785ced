package sluice.pmi.server;

import java.util.Map;

/** A request in either version. Its texts have a character for each byte, so any bytes pass unchanged. */
record Message(Version version, String command, Map<String, String> fields) {
    enum Version {
        /** A line of fields between blanks. A conversation in PMI-2 starts with one such line too. */
        PMI1,
        /** A length in six characters, then fields that each end with a semicolon. */
        PMI2
    }

    static Message of(Version version, Map<String, String> fields) {
        String command = fields.get("cmd");
        if (command == null) throw new Violation("a message has no cmd");
        return new Message(version, command, fields);
    }

    String get(String name) {
        String value = fields.get(name);
        if (value == null) throw new Violation(Violation.quote(command) + " has no " + name);
        return value;
    }

    String get(String name, String otherwise) {
        return fields.getOrDefault(name, otherwise);
    }

    String get(String name, int maxBytes) {
        String value = get(name);
        Limits.check("the " + name + " of " + Violation.quote(command), value.length(), maxBytes);
        return value;
    }

    String key() {
        return get("key", Limits.MAX_KEY_BYTES);
    }

    String value() {
        return get("value", Limits.MAX_VALUE_BYTES);
    }

    int number(String name, int otherwise) {
        try {
            return fields.containsKey(name) ? Integer.parseInt(get(name)) : otherwise;
        } catch (NumberFormatException notOne) {
            throw new Violation("the " + name + " of " + Violation.quote(command) + " is not a number");
        }
    }
}
