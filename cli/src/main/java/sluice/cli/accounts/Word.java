package sluice.cli.accounts;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.model.account.Directory;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** One word after the entity: {@code NAME}, or {@code KEY=VALUE} with =, += or -=. Quotes round a value are dropped. */
record Word(String text, String key, Word.Operator operator, String value) {
    enum Operator {
        NONE,
        SET,
        ADD,
        REMOVE
    }

    static Word of(String text) {
        int equals = text.indexOf('=');
        if (equals < 0) return new Word(text, text, Operator.NONE, text);
        String value = unquoted(text.substring(equals + 1));
        char before = equals == 0 ? '=' : text.charAt(equals - 1);
        if (before != '+' && before != '-') return new Word(text, text.substring(0, equals), Operator.SET, value);
        return new Word(text, text.substring(0, equals - 1), before == '+' ? Operator.ADD : Operator.REMOVE, value);
    }

    static String unquoted(String text) {
        boolean quoted = text.length() > 1
                && (text.startsWith("'") || text.startsWith("\""))
                && text.endsWith(text.substring(0, 1));
        return quoted ? text.substring(1, text.length() - 1) : text;
    }

    boolean isBare() {
        return operator == Operator.NONE;
    }

    boolean clears() {
        return value.equals("-1") || value.isEmpty();
    }

    /** The names in its list, as they are kept. */
    List<String> names() {
        return Text.split(value, ',').stream()
                .map(name -> Directory.canonical(unquoted(name.strip())))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    /** Its value as a description is kept. */
    String lowerCase() {
        return Directory.canonical(plain());
    }

    /** The value of a key that is no list. */
    String plain() {
        if (operator != Operator.SET) throw invalid("It takes =, and neither += nor -=.");
        return value;
    }

    long number(long most) {
        long number = Digits.value(plain());
        if (number < 0 || number > most) throw invalid("Give a whole number up to " + most + ", or -1 to clear it.");
        return number;
    }

    /** The list after this word: replaced, added to or taken from. */
    <T> List<T> appliedTo(Collection<T> old, List<T> given) {
        return switch (operator) {
            case NONE, SET -> given;
            case ADD -> Stream.concat(old.stream(), given.stream()).distinct().toList();
            case REMOVE -> old.stream().filter(item -> !given.contains(item)).toList();
        };
    }

    Refused invalid(String remedy) {
        return new Refused(Code.BAD_VALUE, "Invalid value for " + key + " (" + value + ").", remedy);
    }

    Exit unknownOption() {
        return Exit.verbatim(1, " Unknown option: " + text, " Use keyword 'where' to modify condition")
                .explained("sacctmgr --help lists the keys.");
    }
}
