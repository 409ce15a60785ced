package sluice.model.job;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** --mail-type and --mail-user; without a recipient, mail goes to the job's owner. */
public record Mail(Set<Type> types, @Nullable String recipient) {
    public static final Mail NONE = new Mail(Set.of(), null);

    public enum Type {
        INVALID_DEPEND,
        BEGIN,
        END,
        FAIL,
        REQUEUE,
        STAGE_OUT,
        TIME_LIMIT,
        TIME_LIMIT_90,
        TIME_LIMIT_80,
        TIME_LIMIT_50,
        ARRAY_TASKS
    }

    /** A list such as {@code END,FAIL}, in which {@code ALL} and {@code NONE} may stand. */
    public static Set<Type> parseTypes(String text) {
        Set<Type> types = EnumSet.noneOf(Type.class);
        for (String word : Text.split(text.toUpperCase(Locale.ROOT), ',')) {
            switch (word) {
                case "NONE" -> {}
                case "ALL" ->
                    types.addAll(List.of(
                            Type.INVALID_DEPEND, Type.BEGIN, Type.END, Type.FAIL, Type.REQUEUE, Type.STAGE_OUT));
                default ->
                    types.add(Arrays.stream(Type.values())
                            .filter(type -> type.name().equals(word))
                            .findFirst()
                            .orElseThrow(() -> new Refused(
                                    Code.BAD_VALUE,
                                    "'" + word + "' is not a mail type.",
                                    "Use ALL, NONE or some of " + Arrays.toString(Type.values()) + ".")));
            }
        }
        return Collections.unmodifiableSet(types);
    }
}
