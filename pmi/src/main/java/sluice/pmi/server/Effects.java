package sluice.pmi.server;

/** What a {@link PmiServer} asks of its owner. None of these may call the server back. */
public interface Effects {
    void reply(int rank, byte[] bytes);

    void joined(int rank);

    void finalized(int rank);

    /** The first of this node's ranks has entered the fence. Fences count from 0. */
    void waiting(int fence);

    /** So has the last, and the step has other nodes: all of them are to get {@link PmiServer#gathered} with these keys. */
    void contribute(int fence, byte[] keys);

    void passed(int fence);

    /** For {@link PmiServer#answer} on the node of rank {@link PmiServer#NAME_KEEPER}. */
    void ask(int rank, int id, byte[] question);

    void abort(int rank, int code, byte[] message);

    /** The step has to end. The server ignores all further input. */
    void failed(int rank, String why);
}
