package sluice.model.user;

/** Who made a request. Only a transport builds one, from what the kernel says of its peer. */
public record Caller(User user, boolean administrator) {
    public boolean mayControl(User owner) {
        return administrator || owner.uid() == user.uid();
    }
}
