package sluice.model.array;

import java.util.ArrayList;
import java.util.List;

/**
 * Gathers ascending indices into runs, making each as long as it can be before starting the next. The result depends
 * only on the indices, not on the pieces that they came in.
 */
final class RunBuilder {
    private final List<Run> runs = new ArrayList<>();

    /** The piece must start above everything added before. */
    void add(Run piece) {
        if (runs.isEmpty()) {
            runs.add(piece);
            return;
        }
        Run open = runs.getLast();
        int gap = piece.first() - open.last();
        if (open.size() > 1 && gap != open.step()) {
            runs.add(piece);
        } else if (piece.size() == 1 || piece.step() == gap) {
            runs.set(runs.size() - 1, new Run(open.first(), piece.last(), gap));
        } else {
            runs.set(runs.size() - 1, new Run(open.first(), piece.first(), gap));
            runs.add(piece.after(piece.first()));
        }
    }

    List<Run> runs() {
        return List.copyOf(runs);
    }
}
