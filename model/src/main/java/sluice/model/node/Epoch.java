package sluice.model.node;

import sluice.model.event.Entry;

/** How many times a controller has started on this store. Nodes refuse the orders of an earlier one. */
public record Epoch(long value) implements Entry {
    public static final String KEY = "controller";

    @Override
    public String key() {
        return KEY;
    }
}
