package sluice.model.blob;

/** The SHA-256 of some content, in hexadecimal. */
public record BlobId(String hash) {}
