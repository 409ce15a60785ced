package sluice.web.graphs;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import sluice.api.Cluster;
import sluice.model.config.ClusterConfig;

/** Reading one job asks for the configuration several times, and away from the controller each is a round trip. */
final class SteadyConfig {
    private SteadyConfig() {}

    /** The same cluster, with the configuration that it has now. */
    static Cluster of(Cluster cluster) {
        ClusterConfig config = cluster.config();
        return (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, arguments) -> {
                    try {
                        return method.getName().equals("config") ? config : method.invoke(cluster, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }
}
