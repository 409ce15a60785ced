package sluice.node.mpi;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import sluice.api.mpi.Fence;
import sluice.api.mpi.ToNode;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.text.Bytes;

/** What the agent puts into a step's journal, beside what the supervisor does. Newer agents have to read these too. */
sealed interface Entry {
    int OPENING = 1;
    int KEYS = 2;
    int QUESTION = 3;
    int ANSWER = 4;

    FieldWriter fields();

    static Entry read(FieldReader in) {
        return switch (in.u8()) {
            case OPENING -> new Opening(Roster.read(in));
            case KEYS -> new Keys(in.u32(), new Bytes(in.bytes()), in.flag());
            case QUESTION -> new Question(in.u32(), in.u32(), new Bytes(in.bytes()));
            case ANSWER -> new Answer(in.u32(), in.u32(), new Bytes(in.bytes()));
            default -> throw new BadFrame("an entry of an unknown kind");
        };
    }

    /** A fence's result has an entry for each contribution, so that it need not fit into one frame. */
    static List<Entry> of(ToNode message) {
        return switch (message) {
            case ToNode.Gathered(Fence fence, List<Bytes> parts) ->
                IntStream.range(0, parts.size())
                        .filter(i -> parts.get(i).length() > 0 || i == parts.size() - 1)
                        .<Entry>mapToObj(i -> new Keys(fence.sequence(), parts.get(i), i == parts.size() - 1))
                        .toList();
            case ToNode.Question question -> List.of(new Question(question.asker(), question.id(), question.content()));
            case ToNode.Answer answer ->
                List.of(new Answer(
                        answer.asker(), answer.id(), Objects.requireNonNullElse(answer.content(), Bytes.EMPTY)));
        };
    }

    record Opening(Roster roster) implements Entry {
        @Override
        public FieldWriter fields() {
            return roster.write(new FieldWriter().u8(OPENING));
        }
    }

    record Keys(int fence, Bytes keys, boolean last) implements Entry {
        @Override
        public FieldWriter fields() {
            return new FieldWriter()
                    .u8(KEYS)
                    .u32(fence)
                    .bytes(keys.array(), 0, keys.length())
                    .flag(last);
        }
    }

    record Question(int asker, int id, Bytes content) implements Entry {
        @Override
        public FieldWriter fields() {
            return new FieldWriter().u8(QUESTION).u32(asker).u32(id).bytes(content.array(), 0, content.length());
        }
    }

    record Answer(int asker, int id, Bytes content) implements Entry {
        @Override
        public FieldWriter fields() {
            return new FieldWriter().u8(ANSWER).u32(asker).u32(id).bytes(content.array(), 0, content.length());
        }
    }
}
