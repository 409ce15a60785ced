package sluice.app.fabric;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** {@code sluice fabric VERB}. It has a JVM of its own, with its caller's rights, directory and umask, and only check needs a cluster. */
public final class FabricMain {
    /** The status of a verb that could not do its work. That leaves 1 for a fault that it found in the fabric. */
    static final int TROUBLE = 2;

    private static final List<Verb> VERBS =
            List.of(TopologyVerb.VERB, LinksVerb.VERB, ManageVerb.VERB, CheckVerb.VERB, PingPongVerb.VERB);

    private FabricMain() {}

    public static void main(String[] words) throws InterruptedException {
        int status;
        try {
            status = run(List.of(words));
        } catch (Refused refused) {
            status = complain(refused.refusal().explanation());
        } catch (IOException | UncheckedIOException e) {
            status = complain(String.valueOf(e.getMessage()));
        }
        System.exit(status);
    }

    private static int run(List<String> words) throws IOException, InterruptedException {
        String name = words.isEmpty() ? "help" : words.getFirst();
        if (List.of("help", "--help", "-h").contains(name)) return usage();
        for (Verb verb : VERBS) if (verb.name().equals(name)) return verb.run(words.subList(1, words.size()));
        throw new Refused(
                Code.BAD_VALUE,
                "`sluice fabric` has no verb " + Excerpt.of(name) + ".",
                "`sluice fabric --help` lists them.");
    }

    private static int usage() {
        System.out.println("Usage: sluice fabric VERB [OPTION...]\n");
        for (Verb verb : VERBS) System.out.println("  " + verb.synopsis() + "\n      " + verb.summary());
        System.out.println("\nEach verb has --help.");
        return 0;
    }

    static void warn(String warning) {
        System.err.println("sluice: warning: " + warning);
    }

    private static int complain(String explanation) {
        System.err.println("sluice: error: " + explanation);
        return TROUBLE;
    }
}
