package sluice.web;

import java.time.InstantSource;
import java.util.function.Function;
import sluice.api.Cluster;
import sluice.api.OwnersFiles;
import sluice.api.Users;
import sluice.api.batch.BatchReader;
import sluice.model.user.User;
import sluice.web.access.Tokens;

/**
 * What the daemon gives its web server.
 *
 * @param host this machine's name
 * @param homes the home directory of a user
 */
public record Backend(
        String host,
        Sessions sessions,
        Users users,
        Function<User, String> homes,
        BatchReader batchReader,
        OwnersFiles files,
        Tokens tokens,
        InstantSource clock) {

    public interface Sessions {
        /** The same as a command of that user gets on this machine. */
        Cluster open(User user, String requestId);
    }
}
