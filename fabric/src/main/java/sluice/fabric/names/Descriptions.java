package sluice.fabric.names;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.text.Text;

/** What the text that a device gives about itself says of its name. Makers fill it in, and a host's system may overwrite it. */
final class Descriptions {
    /** Leaves room for a GUID and "-hosts" within the 64 characters that Slurm allows a switch. */
    private static final int MAX_LABEL_LENGTH = 40;

    private static final Pattern HOST = Pattern.compile("(?![\\d.]+$)[A-Za-z0-9][\\w.-]{0,254}");
    private static final Pattern ADAPTER = Pattern.compile(
            "(?i)hca(-\\d+)?|(mlx\\d_(bond_|ib)?|mthca|qib|ipath|hfi1_|ehca|ib)\\d+|ib(p\\d+s|P\\d+[ps]|[os])\\d\\w*");
    private static final Pattern NO_HOST = Pattern.compile(
            "(?i)localhost\\d?|none|unknown|MT\\d{4,5}|(connectx|connect-?ib|bluefield|infinihost|infinipath).*"
                    + "|mellanox|nvidia|qlogic|voltaire|intel|cisco|topspin|silverstorm|infiniband");
    private static final Pattern MAKERS_TEXT = Pattern.compile("(?i)mellanox technologies");

    /** As a managed Mellanox switch has it: MF0;NAME:MODEL/U1, and in a chassis MF0;NAME:MODEL/BOARD/CHIP. */
    private static final Pattern MANAGED_SWITCH = Pattern.compile("MF\\d+;([^:]+):[^/]*(.*?)(?:/U1)?");

    private Descriptions() {}

    /** The first word, without a domain, if it stands alone or an adapter's name follows: {@code n1 mlx5_0}. */
    static Optional<String> host(String description) {
        List<String> words = Text.split(description.replace('\t', ' '), ' ');
        if (words.isEmpty() || !isHostName(words.getFirst())) return Optional.empty();
        String name = words.getFirst().split("\\.", 2)[0];
        if (NO_HOST.matcher(name).matches()) return Optional.empty();
        boolean written = words.size() == 1
                ? !ADAPTER.matcher(name).matches()
                : words.stream().skip(1).anyMatch(ADAPTER.asMatchPredicate());
        return written ? Optional.of(name) : Optional.empty();
    }

    static boolean isHostName(String word) {
        return HOST.matcher(word).matches();
    }

    /** Empty if only its maker has described it. */
    static Optional<String> switchLabel(String description) {
        Matcher managed = MANAGED_SWITCH.matcher(description);
        if (managed.matches()) return label(managed.group(1) + managed.group(2));
        return MAKERS_TEXT.matcher(description).find() ? Optional.empty() : label(description);
    }

    /** With nothing in it that means something in topology.conf or in a host list. */
    private static Optional<String> label(String text) {
        String label = String.join("-", Text.split(text.replaceAll("\\W", "-"), '-'));
        return Optional.of(label.substring(0, Math.min(label.length(), MAX_LABEL_LENGTH)))
                .filter(each -> !each.isEmpty());
    }
}
