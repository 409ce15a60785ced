package sluice.node;

import java.util.function.Consumer;
import sluice.model.node.NodeReport;
import sluice.node.confine.Confiner;
import sluice.node.hooks.JobHooks;
import sluice.node.launch.Specs;
import sluice.node.pmix.Hosts;
import sluice.node.spool.Room;
import sluice.node.spool.Scripts;
import sluice.node.spool.Spool;

/** What the steps of one agent share. */
record Machine(
        Spool spool,
        Room room,
        Scripts scripts,
        Specs specs,
        JobHooks hooks,
        Confiner confiner,
        Launcher launcher,
        Hosts pmixHosts,
        Consumer<NodeReport> reports) {}
