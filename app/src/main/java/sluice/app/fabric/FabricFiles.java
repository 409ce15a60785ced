package sluice.app.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import sluice.fabric.names.Names;
import sluice.fabric.netfile.NetFile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Reads the files that the options name, and puts what goes wrong into words. The name {@code -} is standard input. */
final class FabricFiles {
    /** Ten times what ibnetdiscover prints for the largest subnet. */
    private static final int MAX_BYTES = 256 << 20;

    private FabricFiles() {}

    static NetFile saved(String name, Consumer<String> warn) {
        NetFile file = parse(name, NetFile::parse);
        file.faults().forEach(fault -> warn.accept(name + ": " + fault));
        return file;
    }

    static Names names(Optional<String> map) {
        return map.map(name -> parse(name, Names::parse)).orElse(Names.UNMAPPED);
    }

    private static <T> T parse(String name, Function<String, T> parser) {
        String text = read(name);
        try {
            return parser.apply(text);
        } catch (Refused refused) {
            throw new Refused(
                    refused.code(),
                    name + ": " + refused.refusal().cause(),
                    refused.refusal().remedy());
        }
    }

    private static String read(String name) {
        try (InputStream in = name.equals("-") ? System.in : new FileInputStream(name)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES)
                throw new Refused(
                        Code.OVER_LIMIT,
                        name + " is over the limit of " + (MAX_BYTES >> 20) + " MiB.",
                        "Check its path.");
            String text = new String(bytes, UTF_8);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw new Refused(Code.BAD_VALUE, "Cannot read " + e.getMessage() + ".", "Check its path.");
        }
    }
}
