package sluice.app.fuzz;

import java.util.Locale;
import sluice.cli.client.ClientFrames;
import sluice.model.refusal.Refused;

/** What is fuzzed. Each takes any bytes, and may throw nothing but a refusal that names its cause. */
enum Target {
    DIRECTIVES,
    CONF,
    HOSTS,
    SWF,
    NET,
    PMI,
    CLIENT,
    STORE,
    WIRE;

    /** Its name on the command line, and that of its folder of seeds. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    void take(byte[] input) {
        try {
            switch (this) {
                case DIRECTIVES -> Submission.submit(input);
                case CONF -> Texts.configuration(input);
                case HOSTS -> Texts.hostList(input);
                case SWF -> Texts.trace(input);
                case NET -> Texts.fabric(input);
                case PMI -> Ranks.speak(input);
                case CLIENT -> ClientFrames.read(input);
                case STORE -> Records.stored(input);
                case WIRE -> Records.sent(input);
            }
        } catch (Refused refused) {
            if (refused.refusal().cause().isEmpty()) throw new AssertionError("A refusal has no cause", refused);
        }
    }
}
