package sluice.fabric.smp;

import java.util.List;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.Field;

/** What a subnet manager says of itself. */
public final class SmInfo extends Attribute {
    public static final int MAX_PRIORITY = 15;

    private static final Field GUID = new Field(0, 64);
    private static final Field KEY = new Field(64, 64);
    private static final Field ACTIVITY = new Field(128, 32);
    private static final Field PRIORITY = new Field(160, 4);
    private static final Field STATE = new Field(164, 4);

    /** No secret, but OpenSM's default. It overlooks a manager that has another key than its own, and would fight us. */
    public static final int CUSTOMARY_KEY = 1;

    /** In the order of their numbers. */
    public enum State {
        NOT_ACTIVE,
        DISCOVERING,
        STANDBY,
        MASTER
    }

    private static final List<State> STATES = List.of(State.values());

    public SmInfo(byte[] bytes) {
        super(bytes);
    }

    /** The activity is a count that rises for as long as the manager works. */
    public static SmInfo of(Guid port, int priority, State state, int activity) {
        var info = new SmInfo(new byte[Smp.DATA_BYTES]);
        info.set(GUID, port.value());
        info.set(KEY, CUSTOMARY_KEY);
        info.set(ACTIVITY, activity);
        info.set(PRIORITY, priority);
        info.set(STATE, STATES.indexOf(state));
        return info;
    }

    /** That of its port. */
    public Guid guid() {
        return new Guid(getLong(GUID));
    }

    public State state() {
        return STATES.get(get(STATE));
    }

    /** The higher priority wins, and then the lower GUID. */
    public boolean outranks(SmInfo other) {
        int difference = get(PRIORITY) - other.get(PRIORITY);
        return difference != 0 ? difference > 0 : guid().compareTo(other.guid()) < 0;
    }

    @Override
    public boolean isPlausible() {
        return get(STATE) < STATES.size();
    }
}
