package sluice.controller;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.model.blob.BlobId;
import sluice.model.text.Bytes;
import sluice.store.History;

/** The scripts and environments last used, so that launching an array's tasks reads the store once and not for each. */
final class RecentContent implements Nodes.Blobs {
    private static final long MAX_BYTES = 8L * 1024 * 1024;

    private final History history;
    private final LinkedHashMap<BlobId, Bytes> recent = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    RecentContent(History history) {
        this.history = history;
    }

    @Override
    public Bytes content(BlobId id) {
        Bytes content = cached(id);
        if (content == null) content = history.content(id);
        keep(id, content);
        return content;
    }

    synchronized void keep(BlobId id, Bytes content) {
        if (recent.put(id, content) == null) bytes += content.length();
        while (bytes > MAX_BYTES) bytes -= recent.pollFirstEntry().getValue().length();
    }

    private synchronized @Nullable Bytes cached(BlobId id) {
        return recent.get(id);
    }
}
