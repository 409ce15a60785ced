package sluice.model.user;

/** A user and their primary group. A name that the machine does not know is the number as text. */
public record User(int uid, String name, int gid, String group) {}
