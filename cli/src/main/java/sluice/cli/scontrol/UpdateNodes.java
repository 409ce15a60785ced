package sluice.cli.scontrol;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.NodeView;
import sluice.cli.command.Exit;
import sluice.model.command.Command;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Refused;

/** {@code scontrol update NodeName=...}: takes nodes out of service, or puts them back. */
final class UpdateNodes {
    private interface Key {
        void read(UpdateNodes update, Setting setting);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("Nod|eName", (u, s) -> u.names = s.value())
            .add("S|tate", UpdateNodes::state)
            .add("Rea|son", (u, s) -> u.reason = s.value().isBlank() ? null : s.value())
            .addEach("""
                    Ac|tiveFeatures Av|ailableFeatures F|eatures Co|mment Cp|uBind E|xtra G|res InstanceI|d InstanceT|ype
                    NodeA|ddr NodeH|ostname Res|umeAfter W|eight""", word -> (_, _) -> {
                throw Session.unsupported(
                        "Updating a node's " + word, "Only State and Reason can change while the cluster runs.");
            });

    private static final Keywords<Supplier<Command.NodeChange>> STATES = new Keywords<Supplier<Command.NodeChange>>()
            .add("DRA|IN DRAINED DRAINING", () -> Command.NodeChange.DRAIN)
            .add("DOWN", () -> Command.NodeChange.DOWN)
            .add("RES|UME UND|RAIN IDLE", () -> Command.NodeChange.RESUME)
            .addEach(
                    "CANCEL_REBOOT FAIL FUTURE NoResp POWER_DOWN POWER_DOWN_ASAP POWER_DOWN_FORCE POWER_UP",
                    word -> () -> {
                        throw Session.unsupported("State=" + word, "Use DRAIN, DOWN or RESUME.");
                    });

    private String names = "";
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

    private void state(Setting setting) {
        change = STATES.find(setting.value())
                .orElseThrow(() -> Exit.verbatim(
                        1,
                        "Invalid input: " + setting.asWritten(),
                        "Request aborted",
                        "Valid states are: DOWN DRAIN IDLE RESUME UNDRAIN",
                        "Not all states are valid given a node's prior state"))
                .get();
        onlyIfOut = setting.value().equalsIgnoreCase("IDLE");
    }

    private void apply(Session session) {
        if (change == null && reason == null) throw Setting.noChanges();
        if (reason == null && change != Command.NodeChange.RESUME) {
            throw Exit.verbatim(1, "You must specify a reason when DOWNING or DRAINING a node. Request denied")
                    .explained("Add Reason=TEXT.");
        }
        try {
            List<NodeView> all = session.cluster().nodes();
            var nodes = new LinkedHashSet<>(
                    names.equalsIgnoreCase("ALL")
                            ? all.stream().map(node -> node.config().name()).toList()
                            : HostList.expand(names));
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
