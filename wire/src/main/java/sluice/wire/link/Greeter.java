package sluice.wire.link;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.text.Excerpt;
import sluice.wire.codec.Malformed;

/** The end of a connection's pipeline. It exchanges versions after the handshake, and then passes frames on. */
final class Greeter extends SimpleChannelInboundHandler<Frame> {
    private final Connection connection;
    private final String version;
    private final boolean dialled;
    private final CompletableFuture<Connection> greeted;

    /** {@code greeted} fails with {@link Refused} if the peer is not the right one, and else with {@link LinkLost}. */
    Greeter(Connection connection, String version, boolean dialled, CompletableFuture<Connection> greeted) {
        super(Frame.class);
        this.connection = connection;
        this.version = version;
        this.dialled = dialled;
        this.greeted = greeted;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake) {
            if (handshake.isSuccess()) connection.post(new Frame(Frame.Kind.GREETING, 0, Bytes.of(version)));
            else exceptionCaught(context, handshake.cause());
        } else if (event instanceof IdleStateEvent idle) {
            if (idle.state() == IdleState.READER_IDLE) lose("it fell silent");
            else if (greeted.isDone()) connection.quiet();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Frame frame) {
        if (connection.isClosed()) return;
        if (greeted.isDone()) {
            connection.received(frame);
            return;
        }
        if (frame.kind() != Frame.Kind.GREETING) throw new Malformed("it did not greet");
        String theirs = frame.payload().text();
        if (theirs.equals(version)) {
            greeted.complete(connection);
            return;
        }
        var mismatch = new Refused(
                Code.UNSUPPORTED,
                "%s speaks version %s of the protocol, and this machine version '%s'."
                        .formatted(connection.peer(), Excerpt.of(theirs), version),
                "Run the same build of Sluice on both; running jobs carry on through a restart.");
        greeted.completeExceptionally(mismatch);
        if (dialled) connection.close(); // Whoever dialled tells its user.
        else connection.drop(mismatch.refusal().explanation());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) cause = cause.getCause();
        if (cause instanceof Refused refused) greeted.completeExceptionally(refused);
        String why = cause instanceof NotSslRecordException
                ? "it does not speak TLS"
                : cause.getMessage() == null ? "it hung up" : cause.getMessage();
        boolean peersFault = !(cause instanceof IOException) || cause instanceof SSLException;
        if (peersFault && (!dialled || connection.isAdmitted())) connection.drop(why);
        lose(why);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lose("it hung up");
    }

    private void lose(String why) {
        greeted.completeExceptionally(new LinkLost(why));
        connection.close(why);
    }
}
