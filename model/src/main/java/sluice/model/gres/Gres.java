package sluice.model.gres;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Sizes;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** So many of a generic resource. A request without a type takes any type. */
public record Gres(String name, @Nullable String type, long count) {
    public static final String GPU = "gpu";

    private static final String WORD = "[\\w.+-]+";
    private static final String COUNT = "(\\d+(?:[kKmMgGtTpP](?:i?[bB])?)?)";
    // The reluctant type lets gpu:2 be a count, while gpu:2080ti and gpu:1080:2 still have a type.
    private static final Pattern ITEM =
            Pattern.compile("(?:gres[/:])?(" + WORD + ")(?::(" + WORD + "))??(?:[:=]" + COUNT + ")?");

    /** Reads --gres: {@code name[:type][:count],...}, also in the TRES spelling {@code gres/gpu=2}; or {@code none}. */
    public static List<Gres> parseList(String text) {
        if (text.equalsIgnoreCase("none")) return List.of();
        return Text.split(text, ',').stream().map(item -> parse(item, item)).toList();
    }

    /** Reads --gpus and its kin: {@code [type:]count,...}. */
    public static List<Gres> parseGpus(String text) {
        return Text.split(text, ',').stream()
                .map(item -> parse(GPU + ":" + item, item))
                .toList();
    }

    public boolean isGpu() {
        return name.equals(GPU);
    }

    @Override
    public String toString() {
        return type == null ? name + ":" + count : name + ":" + type + ":" + count;
    }

    private static Gres parse(String item, String asWritten) {
        Matcher matcher = ITEM.matcher(item);
        if (!matcher.matches()) {
            throw new Refused(
                    Code.INVALID_GRES,
                    Excerpt.of(asWritten) + " is not a generic resource.",
                    "Write it like --gres=gpu:2, --gres=gpu:a100:2 or --gpus=a100:2.");
        }
        return new Gres(
                matcher.group(1), matcher.group(2), matcher.group(3) == null ? 1 : Sizes.parseCount(matcher.group(3)));
    }
}
