package sluice.node.user;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;

/**
 * Whom a step runs as.
 *
 * @param other it is not the daemon's own user, so processes have to change to it
 */
public record Owner(boolean other, int uid, int gid, List<Integer> groups) {
    /** As native/supervisor/owner.c reads it. */
    public FieldWriter put(FieldWriter out) {
        out.flag(other).u32(uid).u32(gid).u32(groups.size());
        groups.forEach(out::u32);
        return out;
    }

    public static Owner take(FieldReader in) {
        return new Owner(in.flag(), in.u32(), in.u32(), in.list(in::u32));
    }

    /** The owner of a file, without further groups. */
    public static Owner of(Path file) throws IOException {
        int uid = (Integer) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS);
        int gid = (Integer) Files.getAttribute(file, "unix:gid", LinkOption.NOFOLLOW_LINKS);
        return new Owner(uid != Owners.OWN_UID, uid, gid, List.of(gid));
    }

    /** Hands over a file or a folder, which must lie in a folder that only the daemon can write. */
    public Path give(Path file) throws IOException {
        if (!other) return file;
        Files.setAttribute(file, "unix:gid", gid, LinkOption.NOFOLLOW_LINKS);
        return Files.setAttribute(file, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
    }
}
