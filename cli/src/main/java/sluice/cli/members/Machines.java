package sluice.cli.members;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.table.Viewing;
import sluice.model.node.Member;
import sluice.model.size.SizeStyle;

/** {@code sluice nodes}: the compute nodes in the configuration's order, and then the login nodes. */
public final class Machines implements UserCommand {
    private static final List<String> HEADER = List.of("NAME", "ROLE", "LINK", "STATE", "ADMIN", "LEASE_UNTIL", "KEY");
    private static final String NONE = "-";
    private static final int KEY_DIGITS = 16;

    private static final class Settings {
        boolean header = true;
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sluice nodes",
            """
            sluice nodes [-h]
            Lists the cluster's machines, with their roles, leases and keys.""",
            1,
            List.of(Option.flag('h', "noheader", "print no header", settings -> settings.header = false)));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        if (OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE)
                        .size()
                != 1) throw Exit.error(1, "`sluice nodes` takes no names.");
        Cluster cluster = context.cluster();
        Viewing viewing = Viewing.of(context, SizeStyle.EXACT, false);
        Map<String, Instant> leases = cluster.leases();
        var members = new LinkedHashMap<String, Member>();
        cluster.members().forEach(member -> members.put(member.name(), member));
        var rows = new ArrayList<List<String>>();
        if (settings.header) rows.add(HEADER);
        for (NodeView node : cluster.nodes()) {
            String name = node.config().name();
            String state = NodeState.of(node).longWord();
            Member member = members.remove(name);
            rows.add(member == null ? unjoined(node, state) : row(member, state, leases.get(name), viewing));
        }
        members.forEach((name, member) -> rows.add(row(member, NONE, leases.get(name), viewing)));
        print(context, rows);
        return 0;
    }

    private static List<String> unjoined(NodeView node, String state) {
        boolean local = node.responding();
        return List.of(
                node.config().name(), "compute", local ? "local" : "unjoined", state, local ? "yes" : NONE, NONE, NONE);
    }

    private static List<String> row(Member member, String state, @Nullable Instant lease, Viewing viewing) {
        return List.of(
                member.name(),
                member.role() == Member.Role.LOGIN ? "login" : "compute",
                member.revoked() ? "revoked" : lease == null ? "away" : "connected",
                state,
                member.administrator() ? "yes" : "no",
                viewing.time(lease, NONE),
                member.fingerprint()
                        .substring(0, Math.min(KEY_DIGITS, member.fingerprint().length())));
    }

    private static void print(Context context, List<List<String>> rows) {
        int[] widths = IntStream.range(0, HEADER.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++)
                line.append(row.get(column))
                        .repeat(' ', widths[column] - row.get(column).length() + 2);
            context.terminal().out(line.toString().stripTrailing() + "\n");
        }
    }
}
