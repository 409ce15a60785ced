package sluice.model.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that a misspelt one was meant to be. */
public final class Spelling {
    private static final int MAX_EDITS = 2;

    /** A word may have one slip for this many letters, so that short words do not all resemble each other. */
    private static final int LETTERS_PER_EDIT = 3;

    private Spelling() {}

    /** The candidate that is the fewest slips away, whatever the letter case; empty if none is near. */
    public static Optional<String> closest(String word, Collection<String> candidates) {
        String lowerCase = word.toLowerCase(Locale.ROOT);
        int fewest = Math.min(MAX_EDITS, word.length() / LETTERS_PER_EDIT) + 1;
        String closest = null;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - word.length()) >= fewest) continue;
            int edits = edits(lowerCase, candidate.toLowerCase(Locale.ROOT));
            if (edits < fewest) {
                fewest = edits;
                closest = candidate;
            }
        }
        return Optional.ofNullable(closest);
    }

    /** Insertions, deletions, replacements and swaps of neighbours. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
