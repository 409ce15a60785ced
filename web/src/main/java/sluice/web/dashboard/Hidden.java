package sluice.web.dashboard;

import sluice.api.Cluster;
import sluice.model.config.Access;

/** PrivateData, for the pages that leave a part out where a command would be refused. */
final class Hidden {
    private Hidden() {}

    static boolean from(Cluster cluster, Access.Private data) {
        return !cluster.caller().administrator() && cluster.config().access().hides(data);
    }
}
