package sluice.cli.scontrol;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.SlurmConf;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;

/** The verbs that change which nodes the cluster has: reconfigure, and create and delete for nodes. */
final class Reshaping {
    private Reshaping() {}

    static void reconfigure(Session session) {
        try {
            Reply.Reconfigured done = session.execute(Command.Reconfigure.FROM_FILES);
            if (!session.quiet) done.warnings().forEach(session.context::warn);
        } catch (Refused refused) {
            // Scripts too should learn the file and line, whatever Slurm's wording for the mistake.
            Refusal refusal = refused.refusal();
            boolean inFiles = refusal.code() != Code.ACCESS_DENIED;
            session.refused(
                    "slurm_reconfigure error: ",
                    inFiles ? new Refusal(Code.BAD_VALUE, refusal.cause(), refusal.remedy()) : refusal,
                    "");
        }
    }

    /** The settings are those of a NodeName line of slurm.conf. */
    static void createNodes(Session session, Setting naming, List<Setting> settings) {
        String line = Stream.concat(
                        Stream.of("NodeName=\"" + naming.value() + '"'),
                        settings.stream()
                                .filter(setting -> !setting.equals(naming))
                                .map(setting -> setting.hasValue()
                                        ? setting.key() + "=\"" + setting.value() + '"'
                                        : setting.key()))
                .collect(Collectors.joining(" "));
        try {
            session.execute(new Command.CreateNodes(SlurmConf.nodes(line)));
        } catch (Refused refused) {
            session.refused("Error creating node(s): ", refused.refusal(), "");
        }
    }

    static void deleteNodes(Session session, Setting naming) {
        try {
            session.execute(new Command.DeleteNodes(
                    HostList.expand(naming.value()).stream().distinct().toList()));
        } catch (Refused refused) {
            session.refused("delete_node " + naming.asWritten() + ": ", refused.refusal(), "");
        }
    }
}
