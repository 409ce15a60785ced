package sluice.cli.sbatch;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.batch.BadPart;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable.Given;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;

/** Turns sbatch's last words into a {@link BadPart} for the part of an order that was being read. */
record Blame(Context context, AbsentCaller caller) {
    <T> T on(@Nullable String part, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Refused refused) {
            throw new BadPart(part, refused.refusal());
        } catch (Exit exit) {
            exit.report(context);
            String words = caller.takeLines().stream().map(Blame::sentence).collect(Collectors.joining(" "));
            throw new BadPart(
                    part, new Refusal(Code.BAD_VALUE, words.isEmpty() ? "That option is only for sbatch." : words, ""));
        }
    }

    /** The same options, each of which answers for its own value when it is applied. */
    <S> List<Given<S>> each(List<Given<S>> options, Function<Option<S>, String> part) {
        return options.stream()
                .map(given -> new Given<>(
                        given.option()
                                .withEffect((settings, _) -> on(part.apply(given.option()), () -> {
                                    given.applyTo(settings);
                                    return given;
                                })),
                        given.value()))
                .toList();
    }

    /** Slurm's lines lack their full stops, and a few break a sentence in two. */
    private static String sentence(String line) {
        return line.matches(".*([.!?]| first| that)") ? line : line + ".";
    }
}
