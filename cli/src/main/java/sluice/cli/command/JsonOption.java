package sluice.cli.command;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sluice.api.json.JsonDocument;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.PacedOutput;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** --json, as every command that has it reads it. */
public final class JsonOption {
    private JsonOption() {}

    public static <S> Option<S> of(Consumer<S> effect) {
        return Option.optionalValue(Option.NO_LETTER, "json", "VERSION", "print JSON", (settings, version) -> {
            check(version);
            effect.accept(settings);
        });
    }

    /** The document that this run of a command prints. */
    public static JsonDocument document(Context context) {
        Invocation invocation = context.invocation();
        List<String> words = Stream.concat(Stream.of(invocation.command()), invocation.arguments().stream())
                .toList();
        return new JsonDocument(
                new PacedOutput(context.terminal()),
                context.cluster(),
                words,
                context.clock().instant());
    }

    private static void check(String version) {
        if (version.equals("list"))
            throw Exit.printing("Possible data_parser plugins:\n" + JsonDocument.DATA_PARSER + "\n");
        if (version.isEmpty()
                || version.equals("latest")
                || List.of(version, "data_parser/" + version).contains(JsonDocument.DATA_PARSER)) return;
        throw new Refused(
                Code.UNSUPPORTED,
                "--json=" + version + " is not supported: the one shape is " + JsonDocument.DATA_PARSER + ".",
                "Give --json alone.");
    }
}
