package sluice.model.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;

/** Gathers the findings of one reading, so that one mistake does not hide the next. */
final class Findings {
    /** A file with more errors is some other kind of file. */
    static final int MAX_ERRORS = 100;

    /** Of each other kind; the rest are left out. */
    private static final int MAX_OF_A_KIND = 2000;

    private final List<Finding> all = new ArrayList<>();
    private final Map<Finding.Kind, Set<String>> seen = new HashMap<>();
    private final List<String> files = new ArrayList<>();
    private String place = "";

    /** What follows is about this file or line. */
    void at(String newPlace) {
        place = newPlace;
    }

    void opened(String file) {
        files.add(file);
    }

    void honoured(String key) {
        add(Finding.Kind.HONOURED, key, null);
    }

    void needless(String key) {
        add(Finding.Kind.NEEDLESS, key, null);
    }

    void unsupported(String key, Refused refused) {
        add(Finding.Kind.UNSUPPORTED, key, refused.refusal());
    }

    void warn(String cause, String remedy) {
        add(Finding.Kind.WARNING, "", new Refusal(Code.BAD_VALUE, cause, remedy));
    }

    void error(Refused refused) {
        add(Finding.Kind.ERROR, "", refused.refusal());
    }

    /** Runs the work, and notes its refusal as an error. */
    void attempt(String newPlace, Runnable work) {
        at(newPlace);
        try {
            work.run();
        } catch (Refused refused) {
            error(refused);
        }
    }

    boolean hasErrors() {
        return seen.containsKey(Finding.Kind.ERROR);
    }

    /** By file, in the order that they were opened, and then by line. */
    List<Finding> all() {
        return all.stream()
                .sorted(Comparator.comparingInt((Finding finding) -> files.indexOf(fileOf(finding.place())))
                        .thenComparingLong(finding -> Digits.value(
                                finding.place().substring(finding.place().lastIndexOf(':') + 1))))
                .toList();
    }

    private static String fileOf(String place) {
        return place.replaceFirst(":\\d+$", "");
    }

    private void add(Finding.Kind kind, String subject, @Nullable Refusal refusal) {
        var finding = new Finding(kind, place, subject, refusal);
        Set<String> ofKind = seen.computeIfAbsent(kind, _ -> new HashSet<>());
        if (ofKind.size() >= (kind == Finding.Kind.ERROR ? MAX_ERRORS : MAX_OF_A_KIND)) return;
        if (ofKind.add(refusal == null ? subject : finding.message())) all.add(finding);
    }
}
