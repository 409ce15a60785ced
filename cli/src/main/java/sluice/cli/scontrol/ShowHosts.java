package sluice.cli.scontrol;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.PacedOutput;
import sluice.cli.terminal.Terminal;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** Expands and folds host lists, which need not name this cluster's nodes. */
final class ShowHosts {
    /** Room for a million short names. */
    private static final int MAX_INPUT_BYTES = 16 * 1024 * 1024;

    private ShowHosts() {}

    static void names(Session session, @Nullable String list) {
        Invocation invocation = session.context.invocation();
        String hosts = list != null
                ? list
                : invocation
                        .variable("SLURM_JOB_NODELIST")
                        .or(() -> invocation.variable("SLURM_NODELIST"))
                        .orElse(null);
        if (hosts == null) {
            // Slurm succeeds here, and scripts run with `set -e` outside a job depend on it.
            throw Exit.error(0, "host list is empty").explained("Give a list, or run this inside a job.");
        }
        var out = new PacedOutput(session.context.terminal());
        expand(hosts).forEach(name -> out.print(name + "\n"));
    }

    static void list(Session session, @Nullable String source, boolean sorted) {
        if (source == null)
            throw Exit.verbatim(1, "invalid encode argument")
                    .explained("Give host names, a file's absolute path, or - for standard input.");
        List<String> names = expand(read(session.context.terminal(), source));
        session.println(
                HostList.fold(sorted ? names.stream().sorted(HostList.ORDER).toList() : names));
    }

    private static String read(Terminal terminal, String source) {
        if (!source.equals("-") && !source.startsWith("/")) return source;
        try {
            byte[] bytes = source.equals("-")
                    ? terminal.readAllInput(MAX_INPUT_BYTES + 1)
                    : terminal.readFile(source, 0, MAX_INPUT_BYTES + 1);
            if (bytes.length <= MAX_INPUT_BYTES) return Text.decode(bytes);
            throw new Refused(
                    Code.OVER_LIMIT,
                    "A list of hosts may have at most " + MAX_INPUT_BYTES + " bytes.",
                    "Fold it in parts.");
        } catch (CallerFileException unreadable) {
            throw Exit.verbatim(1, "Can not open " + source).explained(unreadable.getMessage() + ".");
        }
    }

    private static List<String> expand(String list) {
        try {
            return HostList.expand(list);
        } catch (Refused refused) {
            if (refused.code() == Code.OVER_LIMIT) throw refused;
            throw Exit.verbatim(1, "Invalid hostlist: " + list)
                    .explained(refused.refusal().explanation());
        }
    }
}
