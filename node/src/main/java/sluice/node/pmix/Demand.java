package sluice.node.pmix;

import java.io.IOException;
import java.nio.ByteBuffer;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.node.user.Owner;
import sluice.pmi.pmix.World;

/** What a step needs of a host. Its supervisor keeps this, and hands it to whichever agent is there when a task connects. */
record Demand(Owner owner, World world) {
    byte[] encode() {
        byte[] description = world.encode();
        ByteBuffer fields = owner.put(new FieldWriter())
                .bytes(description, 0, description.length)
                .fields();
        byte[] encoded = new byte[fields.remaining()];
        fields.get(encoded);
        return encoded;
    }

    static Demand decode(byte[] encoded) throws IOException {
        var fields = new FieldReader(encoded);
        return new Demand(Owner.take(fields), World.decode(fields.bytes()));
    }
}
