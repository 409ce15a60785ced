package sluice.fabric.smp;

import sluice.fabric.mad.Field;

/** The 64 bytes of an attribute, read by the fields that its subclass names. It is not changed once it has been handed on. */
public abstract sealed class Attribute permits NodeInfo, PortInfo, SwitchInfo, SmInfo {
    private final byte[] bytes;

    Attribute(byte[] bytes) {
        this.bytes = bytes;
    }

    public final byte[] bytes() {
        return bytes;
    }

    /** For a field of up to 32 bits. */
    public final int get(Field field) {
        return (int) field.get(bytes, 0);
    }

    public final long getLong(Field field) {
        return field.get(bytes, 0);
    }

    public final void set(Field field, long value) {
        field.set(bytes, 0, value);
    }

    /** False if no sound device would say this. */
    public abstract boolean isPlausible();
}
