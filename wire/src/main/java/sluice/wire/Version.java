package sluice.wire;

import java.util.HexFormat;
import sluice.model.text.Text;
import sluice.wire.calls.Signature;
import sluice.wire.trust.Keys;

/** What two daemons must agree on: a number for the rules, and a digest of every type that crosses, which none can forget. */
final class Version {
    private static final int RULES = 1;
    private static final int DIGEST_BYTES = 4;

    static final String CURRENT =
            RULES + "-" + HexFormat.of().formatHex(Keys.sha256(Text.encode(Signature.describeAll())), 0, DIGEST_BYTES);

    private Version() {}
}
