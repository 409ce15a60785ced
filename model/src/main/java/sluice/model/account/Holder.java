package sluice.model.account;

/**
 * Those whose jobs are counted together. A part that does not apply is empty.
 *
 * @param name of the account or the QOS
 * @param member the user of an association, or the user or account within a QOS
 */
public record Holder(Holder.Kind kind, String name, String member, String partition) {
    public enum Kind {
        ASSOCIATION,
        QOS,
        USER_IN_QOS,
        ACCOUNT_IN_QOS
    }

    public static Holder account(String account) {
        return new Holder(Kind.ASSOCIATION, account, "", "");
    }

    public static Holder user(String account, String user, String partition) {
        return new Holder(Kind.ASSOCIATION, account, user, partition);
    }

    public static Holder qos(String qos) {
        return new Holder(Kind.QOS, qos, "", "");
    }

    public String key() {
        return kind + "/" + name + "/" + member + "/" + partition;
    }

    /** As a sentence names it. */
    public String describe() {
        return switch (kind) {
            case ASSOCIATION ->
                (member.isEmpty() ? "" : "user " + member + " in ") + "account " + name
                        + (partition.isEmpty() ? "" : " on partition " + partition);
            case QOS -> "QOS " + name;
            case USER_IN_QOS -> "user " + member + " in QOS " + name;
            case ACCOUNT_IN_QOS -> "account " + member + " in QOS " + name;
        };
    }
}
