package sluice.cli.scontrol;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.NodeView;
import sluice.cli.command.Exit;
import sluice.model.command.Command;
import sluice.model.hostlist.HostList;
import sluice.model.node.NodeEdit;
import sluice.model.node.PowerState;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** {@code scontrol update NodeName=...}: takes nodes out of service and back, turns them off or on, or describes them. */
final class UpdateNodes {
    private interface Key {
        void read(UpdateNodes update, Setting setting);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("Nod|eName", (u, s) -> u.names = s.value())
            .add("S|tate", UpdateNodes::state)
            .add("Rea|son", (u, s) -> u.reason = s.value().isBlank() ? null : s.value())
            // ResumePrograms set these. An agent tells its own address when it connects, so there is nothing to keep.
            .add("NodeA|ddr NodeH|ostname", (u, _) -> u.addressGiven = true)
            .add("Ac|tiveFeatures Av|ailableFeatures F|eatures", (u, s) -> u.features = Text.split(s.value(), ','))
            .add("W|eight", UpdateNodes::weight)
            .addEach("Co|mment Cp|uBind E|xtra G|res InstanceI|d InstanceT|ype Res|umeAfter", word -> (_, _) -> {
                throw Session.unsupported(
                        "Updating a node's " + word, "Only its State, Reason, Features and Weight can be.");
            });

    private static final Keywords<Supplier<Command.NodeChange>> STATES = new Keywords<Supplier<Command.NodeChange>>()
            .add("DRA|IN DRAINED DRAINING", () -> Command.NodeChange.DRAIN)
            .add("DOWN", () -> Command.NodeChange.DOWN)
            .add("RES|UME UND|RAIN IDLE", () -> Command.NodeChange.RESUME)
            .addEach("CANCEL_REBOOT FAIL FUTURE NoResp", word -> () -> {
                throw Session.unsupported("State=" + word, "Use DRAIN, DOWN, RESUME, POWER_DOWN or POWER_UP.");
            });

    private static final String FORCE = "POWER_DOWN_FORCE";
    private static final Map<String, PowerState.Request> POWER_STATES = Map.of(
            "POWER_UP",
            PowerState.Request.UP,
            "POWER_DOWN",
            PowerState.Request.DOWN,
            "POWER_DOWN_ASAP",
            PowerState.Request.DOWN_ASAP,
            FORCE,
            PowerState.Request.DOWN_ASAP);

    private String names = "";
    private boolean addressGiven;
    private @Nullable List<String> features;
    private @Nullable Integer weight;
    private @Nullable String powerState;
    private Command.@Nullable NodeChange change;
    private @Nullable String reason;
    /** State=IDLE asks for an outcome, which a node that is in service already has. */
    private boolean onlyIfOut;

    private UpdateNodes() {}

    static void run(Session session, List<Setting> settings) {
        var update = new UpdateNodes();
        for (Setting setting : settings) {
            KEYS.find(setting.key())
                    .filter(_ -> setting.hasValue())
                    .orElseThrow(setting::unknown)
                    .read(update, setting);
        }
        update.apply(session);
    }

    /** {@code scontrol power up|down [asap|force] NODES [Reason=TEXT]}. */
    static void power(Session session, List<String> words) {
        List<String> plain = words.stream()
                .filter(word -> !Setting.of(word).key().equalsIgnoreCase("Reason"))
                .toList();
        var update = new UpdateNodes();
        update.powerState = "POWER_"
                + String.join("_", plain.subList(0, Math.max(0, plain.size() - 1)))
                        .toUpperCase(Locale.ROOT);
        if (!POWER_STATES.containsKey(update.powerState)) {
            throw Exit.verbatim(1, "Invalid input: power " + String.join(" ", words))
                    .explained("Write scontrol power up NODES, or scontrol power down [asap|force] NODES.");
        }
        update.names = plain.getLast();
        update.apply(session);
    }

    private void state(Setting setting) {
        String word = setting.value().toUpperCase(Locale.ROOT);
        powerState = POWER_STATES.containsKey(word) ? word : null;
        change = null;
        if (powerState != null) return;
        change = STATES.find(setting.value())
                .orElseThrow(() -> Exit.verbatim(
                        1,
                        "Invalid input: " + setting.asWritten(),
                        "Request aborted",
                        "Valid states are: DOWN DRAIN IDLE POWER_DOWN POWER_DOWN_ASAP POWER_DOWN_FORCE POWER_UP RESUME UNDRAIN",
                        "Not all states are valid given a node's prior state"))
                .get();
        onlyIfOut = setting.value().equalsIgnoreCase("IDLE");
    }

    private void weight(Setting setting) {
        long number = Digits.value(setting.value());
        if (number == Digits.NOT_A_NUMBER) {
            throw Exit.verbatim(1, "Invalid input: " + setting.asWritten(), "Request aborted")
                    .explained("A weight is a whole number.");
        }
        weight = (int) Math.min(number, Integer.MAX_VALUE);
    }

    private void apply(Session session) {
        boolean changesState = powerState != null || change != null || reason != null;
        boolean describes = features != null || weight != null;
        if (!changesState && !describes) {
            if (addressGiven) return;
            throw Setting.noChanges();
        }
        if (change != null && change != Command.NodeChange.RESUME && reason == null) {
            throw Exit.verbatim(1, "You must specify a reason when DOWNING or DRAINING a node. Request denied")
                    .explained("Add Reason=TEXT.");
        }
        try {
            List<NodeView> all = session.cluster().nodes();
            var nodes = new LinkedHashSet<>(
                    names.equalsIgnoreCase("ALL")
                            ? all.stream().map(node -> node.config().name()).toList()
                            : HostList.expand(names));
            if (describes) {
                session.execute(new Command.EditNodes(nodes.stream()
                        .map(node -> new NodeEdit(node, features, weight))
                        .toList()));
            }
            if (!changesState) return;
            if (powerState != null) {
                PowerState.Request request = Objects.requireNonNull(POWER_STATES.get(powerState));
                session.execute(new Command.PowerNodes(List.copyOf(nodes), request, powerState.equals(FORCE)));
                return;
            }
            if (onlyIfOut)
                all.stream()
                        .filter(node -> node.outage() == null)
                        .forEach(node -> nodes.remove(node.config().name()));
            session.execute(new Command.UpdateNodes(
                    List.copyOf(nodes), change == null ? Command.NodeChange.REASON : change, reason));
        } catch (Refused refused) {
            session.refused("slurm_update error: ", refused.refusal(), "");
        }
    }
}
