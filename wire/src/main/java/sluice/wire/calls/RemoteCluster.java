package sluice.wire.calls;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.StepAccess;
import sluice.api.Users;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.wire.link.Connection;
import sluice.wire.link.Limits;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;

/** The cluster as a command on a member sees it. A call is a pipe; a new method of the interface needs nothing here. */
public final class RemoteCluster implements InvocationHandler {
    private static final int MAX_SAMPLES_AT_ONCE = 64;

    private final Request.Speaker speaker;
    private final Patience patience;
    private final Shared shared;
    private final StepAccess steps;
    private volatile @Nullable Object caller;

    /** What all of a machine's commands have in common. */
    public record Shared(Users users, Needs needs, KeptConfig config, Shares shares) {
        public Shared(Users users, Limits limits) {
            this(users, new Needs(), new KeptConfig(), new Shares(limits));
        }
    }

    private RemoteCluster(Request.Speaker speaker, Patience patience, Shared shared, StepAccess steps) {
        this.speaker = speaker;
        this.patience = patience;
        this.shared = shared;
        this.steps = steps;
    }

    public static Cluster of(Request.Speaker speaker, Patience patience, Shared shared, StepAccess steps) {
        return (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(),
                new Class<?>[] {Cluster.class},
                new RemoteCluster(speaker, patience, shared, steps));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
            throws ReflectiveOperationException {
        Object[] arguments = given == null ? new Object[0] : given;
        if (method.getDeclaringClass() == Object.class) return method.invoke(this, arguments);
        return switch (method.getName()) {
            case "users" -> shared.users();
            case "config" -> inTurn(connection -> shared.config().fetch(connection, speaker));
            case "attach" ->
                steps.attach((StepKey) arguments[0], (String) arguments[1], (StepAccess.Role) arguments[2], (Long)
                        arguments[3]);
            case "coordinate" -> steps.coordinate((StepKey) arguments[0], (String) arguments[1]);
            case "sample" -> sample((Cluster) proxy, (StepKey) arguments[0]);
            case "caller" -> {
                if (caller == null) caller = call(Signature.of(method), arguments);
                yield caller;
            }
            default -> {
                var signature = Signature.of(method);
                yield signature.registers() ? register(signature, arguments) : call(signature, arguments);
            }
        };
    }

    private Reading sample(Cluster cluster, StepKey key) {
        cluster.checkMayReach(key);
        return cluster.step(key)
                .map(step -> step.unfinished().stream()
                        .gather(Gatherers.mapConcurrent(MAX_SAMPLES_AT_ONCE, node -> steps.sample(key, node)))
                        .reduce(new Reading(step.usage(), List.of()), Reading::plus))
                .orElse(Reading.NONE);
    }

    private @Nullable Object call(Signature signature, Object[] arguments) {
        int reader = signature.indexOf(Signature.Kind.READER);
        if (reader < 0) {
            return this.<@Nullable Object>inTurn(connection -> {
                try (Pipe pipe = ask(connection, signature, arguments)) {
                    return result(pipe, signature);
                }
            });
        }
        try (var _ = shared.shares().hold(speaker.user().uid())) {
            return patience.<@Nullable Object>retrying(connection -> {
                try (Pipe pipe = ask(connection, signature, arguments)) {
                    return stream(pipe, signature, reader, arguments[reader]);
                }
            });
        }
    }

    private <T extends @Nullable Object> T inTurn(Function<Connection, T> attempt) {
        return patience.retrying(
                connection -> shared.shares().<T>inTurn(speaker.user().uid(), () -> attempt.apply(connection)));
    }

    @SuppressWarnings("unchecked") // The items have the type that the parameter declares.
    private static @Nullable Object stream(Pipe pipe, Signature signature, int index, Object reader) {
        boolean begun = false;
        try {
            while (pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES)) {
                Object item = pipe.<@Nullable Object>receive(
                        signature.parameters.get(index).form()::read, Messages.MAX_RESULT_BYTES);
                begun = true;
                ((Consumer<@Nullable Object>) reader).accept(item);
            }
            return result(pipe, signature);
        } catch (LinkLost lost) {
            // To start again would repeat items. The client knows whether it can run the whole command again.
            throw begun ? new ClusterStopping() : lost;
        }
    }

    private static @Nullable Object result(Pipe pipe, Signature signature) {
        if (signature.result != null) return pipe.awaitAnswer(signature.result, Messages.MAX_RESULT_BYTES);
        pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        return null;
    }

    private Cluster.Registration register(Signature signature, Object[] arguments) {
        Cluster.Registration share = shared.shares().hold(speaker.user().uid());
        int waker = signature.indexOf(Signature.Kind.WAKER);
        int needIndex = signature.indexOf(Signature.Kind.NEED);
        Object need = needIndex < 0 ? null : arguments[needIndex];
        if (need != null) arguments[needIndex] = shared.needs().hold(need);
        Runnable release = () -> {
            share.close();
            if (need != null) shared.needs().release(need);
        };
        Function<Connection, Pipe> register = connection -> {
            Pipe pipe = ask(connection, signature, arguments);
            result(pipe, signature); // If this throws, the controller has closed the pipe.
            return pipe;
        };
        try {
            Runnable onChange = waker < 0 ? () -> {} : (Runnable) arguments[waker];
            return Standing.start(inTurn(register), patience.line(), register, onChange, release);
        } catch (RuntimeException failure) {
            release.run();
            throw failure;
        }
    }

    private Pipe ask(Connection connection, Signature signature, Object[] arguments) {
        Pipe pipe = connection.open();
        try {
            pipe.send(Messages.REQUEST, new Request.Call(speaker, signature.number));
            pipe.send(out -> {
                out.number(arguments.length);
                for (int i = 0; i < arguments.length; i++) {
                    Signature.Parameter parameter = signature.parameters.get(i);
                    if (parameter.kind() == Signature.Kind.VALUE || parameter.kind() == Signature.Kind.NEED) {
                        parameter.form().write(arguments[i], out);
                    }
                }
            });
        } catch (LinkLost _) {
            // The controller may have refused it early, and the pipe then holds the reason.
        } catch (RuntimeException bug) {
            pipe.close();
            throw bug;
        }
        return pipe;
    }
}
