package sluice.cli.sinfo;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.cli.command.Exit;
import sluice.model.text.Text;

/** The value of sinfo's -t: states of which a node must have one, or with {@code &} between them all. */
final class StateFilter {
    private static final Map<String, Predicate<NodeState>> BY_NAME = new TreeMap<>();

    static {
        add("all", _ -> true);
        add(
                "alloc allocated",
                state -> state.base() == NodeState.Base.ALLOCATED || state.base() == NodeState.Base.MIXED);
        add("mix mixed", state -> state.base() == NodeState.Base.MIXED);
        add("idle", state -> state.base() == NodeState.Base.IDLE);
        add("down", state -> state.base() == NodeState.Base.DOWN);
        add("comp completing", state -> state.has(NodeState.Flag.COMPLETING));
        add("drain", state -> state.has(NodeState.Flag.DRAIN));
        add("drained", state -> state.word() == NodeState.Word.DRAINED);
        add("drng draining", state -> state.word() == NodeState.Word.DRAINING);
        add("maint", state -> state.has(NodeState.Flag.MAINTENANCE));
        add("reserved resv", state -> state.has(NodeState.Flag.RESERVED));
        add("no_respond", state -> state.has(NodeState.Flag.NOT_RESPONDING));
        add("cloud", state -> state.has(NodeState.Flag.CLOUD));
        add("power_down", state -> state.has(NodeState.Flag.POWER_DOWN));
        add("powered_down", state -> state.has(NodeState.Flag.POWERED_DOWN));
        add("powering_down", state -> state.has(NodeState.Flag.POWERING_DOWN));
        add("powering_up", state -> state.has(NodeState.Flag.POWERING_UP));
        // Slurm has these too, and no node here is ever in one.
        add("blocked fail future futr npc perfctrs planned plnd", _ -> false);
        add("reboot reboot_issued reboot_requested unk unknown", _ -> false);
    }

    private StateFilter() {}

    private static void add(String names, Predicate<NodeState> test) {
        Text.split(names, ' ').forEach(name -> BY_NAME.put(name, test));
    }

    static Predicate<NodeView> parse(String list) {
        List<Predicate<NodeState>> tests = Text.split(list.replace('&', ','), ',').stream()
                .map(StateFilter::named)
                .toList();
        boolean needsAll = list.contains("&");
        return node -> {
            NodeState state = NodeState.of(node);
            return needsAll
                    ? tests.stream().allMatch(test -> test.test(state))
                    : tests.stream().anyMatch(test -> test.test(state));
        };
    }

    private static Predicate<NodeState> named(String name) {
        Predicate<NodeState> test = BY_NAME.get(name.toLowerCase(Locale.ROOT));
        if (test == null) throw Exit.error(1, "Bad state string: \"" + name + "\"", "valid states: " + names(","));
        return test;
    }

    static String names(String separator) {
        return String.join(separator, BY_NAME.keySet());
    }
}
