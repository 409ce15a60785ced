package sluice.fabric.mad;

/**
 * How many requests may await an answer at once. Management packets have no flow control, and a switch drops those that it has no room
 * for. So the window starts small, grows by one for each windowful of answers, and is halved by a timeout. Not thread-safe.
 */
final class Window {
    /** OpenSM's window, which every fabric is known to bear. */
    private static final int SMALLEST = 4;

    private final int largest;
    private int size;
    private int used;
    private int answersAtThisSize;

    Window(int largest) {
        this.largest = largest;
        size = Math.min(SMALLEST, largest);
    }

    boolean hasRoom() {
        return used < size;
    }

    void enter() {
        used++;
    }

    void leave() {
        used--;
    }

    void answered() {
        if (++answersAtThisSize < size) return;
        answersAtThisSize = 0;
        size = Math.min(size + 1, largest);
    }

    void timedOut() {
        answersAtThisSize = 0;
        size = Math.max(size / 2, Math.min(SMALLEST, largest));
    }
}
