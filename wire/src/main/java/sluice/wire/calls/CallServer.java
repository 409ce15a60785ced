package sluice.wire.calls;

import java.lang.reflect.InvocationTargetException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.wire.codec.Decoder;
import sluice.wire.codec.Form;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;

/** Serves the calls of one connection. The session authorises each, exactly as it does those of its own machine. */
public final class CallServer {
    /** More wait, with their arguments unread. Streams and registrations count only until they are under way. */
    static final int MAX_CALLS_IN_FLIGHT = 256;

    private final Semaphore places = new Semaphore(MAX_CALLS_IN_FLIGHT, true);

    /** Needs are numbered by each member, so those of two are never equal. */
    private record Need(CallServer member, @Nullable Object number) {}

    public void serve(Pipe pipe, int method, Supplier<Cluster> session) {
        var signature = Signature.numbered(method);
        boolean streams = signature.indexOf(Signature.Kind.READER) >= 0;
        var changes = new Semaphore(0);
        Supplier<@Nullable Object> call;
        Object result = null;
        places.acquireUninterruptibly();
        try {
            @Nullable
            Object[] arguments = pipe.receive(in -> arguments(signature, in, pipe, changes), Messages.MAX_LARGE_BYTES);
            call = () -> invoke(signature, session.get(), arguments);
            if (!streams) result = call.get();
        } finally {
            places.release();
        }
        if (streams) {
            result = call.get();
            pipe.answer(Messages.FLAG, false);
        }
        if (signature.registers()) hold(pipe, (Cluster.Registration) Objects.requireNonNull(result), changes);
        else if (signature.result != null) pipe.answer(signature.result, result);
        else pipe.answer(Messages.FLAG, true);
    }

    private @Nullable Object[] arguments(Signature signature, Decoder in, Pipe pipe, Semaphore changes) {
        var arguments = new @Nullable Object[in.index(signature.parameters.size() + 1)];
        for (int i = 0; i < arguments.length; i++) {
            Form<@Nullable Object> form = signature.parameters.get(i).form();
            arguments[i] = switch (signature.parameters.get(i).kind()) {
                case VALUE -> form.read(in);
                case NEED -> new Need(this, form.read(in));
                case WAKER -> (Runnable) changes::release;
                case READER ->
                    (Consumer<Object>) item -> {
                        pipe.answer(Messages.FLAG, true);
                        pipe.send(out -> form.write(item, out));
                    };
            };
        }
        return arguments;
    }

    /** The first flag says that it is in force. Each further one stands for any number of changes. */
    private static void hold(Pipe pipe, Cluster.Registration registration, Semaphore changes) {
        try (registration) {
            pipe.onEnd(changes::release);
            while (!pipe.hasEnded()) {
                pipe.answer(Messages.FLAG, true);
                changes.acquireUninterruptibly();
                changes.drainPermits();
            }
        }
    }

    private static @Nullable Object invoke(Signature signature, Cluster session, @Nullable Object[] arguments) {
        try {
            return signature.method.invoke(session, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(thrown);
        } catch (IllegalAccessException impossible) {
            throw new LinkageError(signature.method + " cannot be called", impossible);
        }
    }
}
