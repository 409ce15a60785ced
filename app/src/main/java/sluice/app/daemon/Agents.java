package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.machine.SystemUsers;
import sluice.model.config.NodeConfig;
import sluice.node.Agent;
import sluice.node.AgentSettings;

/** Makes a home's agent. Whatever the role, its jobs get this home's commands, and so reach the cluster through it. */
public final class Agents {
    private Agents() {}

    static Agent of(Home home, Build build, List<NodeConfig> nodes) throws IOException {
        return of(home, home.spool(), build, nodes);
    }

    public static Agent of(Home home, Path spool, Build build, List<NodeConfig> nodes) throws IOException {
        Map<String, String> wayHome = Map.of("SLUICE_HOME", home.folder().toString());
        return new Agent(
                new AgentSettings(spool, build.supervisor(), nodes, wayHome, home.commands(), new SystemUsers()));
    }
}
