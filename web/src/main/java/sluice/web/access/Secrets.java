package sluice.web.access;

/** What tokens rest on. It outlasts the daemon, and is asked at each request, from any thread. */
public interface Secrets {
    /** A new one ends every token. */
    byte[] key();

    /** How often this user's tokens have been withdrawn. */
    long generation(int uid);
}
