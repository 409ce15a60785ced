package sluice.messaging.pipe;

import java.io.IOException;
import sluice.messaging.Provider;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;
import sluice.messaging.transport.Routes;

/** One way to reach peers: it has sockets on which they prove themselves, and makes pipes of those. */
public interface Medium {
    Provider provider();

    /** Where peers call. */
    Socket listener();

    boolean reaches(Routes peer);

    Socket dial(Routes peer) throws SystemError;

    /** Makes the pipe to a caller that has proved itself. The pipe owns the socket. */
    Pipe admit(Socket socket) throws IOException;

    /** Makes the caller's end. Throws with EAGAIN until what {@link #admit} sent has come. */
    Pipe enter(Socket socket) throws IOException;

    /** Moves what its pipes have in common, before they are read. True if anything moved. */
    default boolean progress() {
        return false;
    }

    /** Comes after its pipes have been closed. */
    default void close() {
        listener().close();
    }
}
