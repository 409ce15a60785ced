package sluice.cli.scontrol;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import sluice.model.text.Text;

/**
 * Words that may be abbreviated and written in any letter case, and what each stands for. A bar marks the shortest
 * abbreviation, as in {@code sho|w}. Of several words that start alike, the one added first wins.
 */
public final class Keywords<V> {
    private record Keyword<V>(String word, int shortest, V meaning) {}

    private final List<Keyword<V>> keywords = new ArrayList<>();

    /** {@code spellings} are separated by white space. */
    public Keywords<V> add(String spellings, V meaning) {
        return addEach(spellings, _ -> meaning);
    }

    /** Gives each of the words its own meaning, made from the word. */
    Keywords<V> addEach(String spellings, Function<String, V> meaning) {
        for (String spelling : Text.split(spellings.replace('\n', ' '), ' ')) {
            String word = spelling.replace("|", "");
            keywords.add(new Keyword<>(
                    word, spelling.contains("|") ? spelling.indexOf('|') : word.length(), meaning.apply(word)));
        }
        return this;
    }

    public Optional<V> find(String given) {
        return keywords.stream()
                .filter(keyword -> keyword.word().equalsIgnoreCase(given))
                .findFirst()
                .or(() -> keywords.stream()
                        .filter(keyword -> given.length() >= keyword.shortest()
                                && keyword.word().regionMatches(true, 0, given, 0, given.length()))
                        .findFirst())
                .map(Keyword::meaning);
    }
}
