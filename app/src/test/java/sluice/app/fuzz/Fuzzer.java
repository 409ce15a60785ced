package sluice.app.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What src/test/fuzz/run calls. Jazzer finds the methods by their names, so nothing depends on its classes. */
public final class Fuzzer {
    private static Target target;

    private Fuzzer() {}

    /** Takes the folder src/test, a scratch folder, and the corpus, into which it puts each target's seeds. */
    public static void main(String[] arguments) throws IOException {
        var seeds = new Seeds(Path.of(arguments[0]), Path.of(arguments[1]));
        for (Target each : Target.values()) {
            Path corpus = Files.createDirectories(Path.of(arguments[2], each.label()));
            List<byte[]> inputs = seeds.of(each);
            for (int i = 0; i < inputs.size(); i++) Files.write(corpus.resolve("seed-" + i), inputs.get(i));
        }
    }

    public static void fuzzerInitialize(String[] arguments) {
        target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        target.take(input);
    }
}
