package sluice.fabric.watch;

import sluice.model.fabric.Link;

/** A port, whatever its device is called. */
record Socket(String guid, int port) {
    static Socket of(Link.End end) {
        return new Socket(end.guid(), end.port());
    }
}
