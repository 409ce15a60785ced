package sluice.core.nodes;

import java.util.List;
import java.util.regex.Pattern;
import sluice.core.lifecycle.Refusals;
import sluice.core.state.Turn;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.node.NodeEdit;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** Changes nodes' features and weights. Running jobs stay where they are. The caller is an administrator. */
public final class Describing {
    private static final int MAX_FEATURES = 1_000;

    /** Without the signs of a --constraint, which could never name such a feature. */
    private static final Pattern FEATURE = Pattern.compile("[\\p{Graph}&&[^,&|*()\\[\\]]]{1,255}");

    private Describing() {}

    public static Reply.Done edit(Turn turn, List<NodeEdit> edits) {
        for (NodeEdit edit : edits) {
            if (turn.cluster().node(edit.name()) == null) throw Refusals.unknownNode(edit.name());
            if (edit.features() != null) check(edit.features());
            if (edit.weight() != null && edit.weight() < 0)
                throw new Refused(Code.BAD_VALUE, "A weight cannot be negative.", "Give 0 or more.");
        }
        for (NodeEdit edit : edits)
            turn.emit(new Event.EntrySaved(edit.over(turn.cluster().registry().get(NodeEdit.class, edit.name()))));
        Reconfiguring.recompose(turn);
        return new Reply.Done();
    }

    /** It takes effect when the configuration is next composed. */
    static void undo(Turn turn, String node) {
        NodeEdit edit = turn.cluster().registry().get(NodeEdit.class, node);
        if (edit != null) turn.emit(new Event.EntryDeleted(edit));
    }

    private static void check(List<String> features) {
        if (features.size() > MAX_FEATURES)
            throw new Refused(Code.OVER_LIMIT, "A node has at most " + MAX_FEATURES + " features.", "Give fewer.");
        for (String feature : features) {
            if (FEATURE.matcher(feature).matches()) continue;
            throw new Refused(
                    Code.BAD_VALUE,
                    Excerpt.of(feature) + " cannot be a feature.",
                    "Use up to 255 characters, without spaces or any of &|*()[].");
        }
    }
}
