package sluice.app.fabric;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import sluice.app.daemon.Arguments;
import sluice.app.fabric.check.Check;
import sluice.model.hostlist.HostList;

/** The options of {@code sluice fabric check}. */
final class CheckVerb {
    static final Verb VERB = new Verb(
            "check [-w NODES | --nodelist NODES] [--drain] [-p NAME | --partition NAME] [--provider NAME] [--interface NAME]",
            """
            Runs a job that measures latency and bandwidth between pairs of nodes, and names the outliers.

              -w, --nodelist NODES  wait for these nodes; otherwise those that are idle are checked
              --drain               drain the outliers, unless they are half the nodes or more; for administrators
              -p, --partition NAME  otherwise the one that has most of the nodes
              --provider NAME       auto, tcp or ofi, which is libfabric and obeys FI_PROVIDER (auto)
              --interface NAME      such as ib0; otherwise the one that has the address of the host's name

            The status is 0 if all is well; 1 if a node or pair is slow or unreachable, or a node that was named could not be
            checked; and 2 if the check could not run.
            """,
            CheckVerb::run);

    private CheckVerb() {}

    private static int run(Arguments arguments) throws IOException, InterruptedException {
        arguments.operands(0);
        var check = new Check(
                either(arguments, "-w", "--nodelist").map(nodes -> Set.copyOf(HostList.expand(nodes))),
                either(arguments, "-p", "--partition"),
                PingPongVerb.provider(arguments),
                arguments.value("--interface"),
                arguments.has("--drain"));
        return check.run() ? 0 : 1;
    }

    private static Optional<String> either(Arguments arguments, String letter, String name) {
        arguments.exclude(letter, name);
        return arguments.value(letter).or(() -> arguments.value(name));
    }
}
