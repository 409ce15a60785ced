package sluice.messaging.transport;

import org.jspecify.annotations.Nullable;

/** A list whose members hold its links, so that adding and removing allocate nothing. A member is in one chain at a time. */
public final class Chain<T extends Chain.Node<T>> {
    /** What a member extends. */
    public abstract static class Node<T extends Node<T>> {
        @Nullable
        Chain<T> chain;

        @Nullable
        T previous;

        @Nullable
        T next;

        protected Node() {}

        public final @Nullable T next() {
            return next;
        }

        public final void leaveChain() {
            if (chain == null) return;
            if (previous == null) chain.first = next;
            else previous.next = next;
            if (next == null) chain.last = previous;
            else next.previous = previous;
            chain = null;
            previous = null;
            next = null;
        }
    }

    private @Nullable T first;
    private @Nullable T last;

    /** Moves it here from wherever it is. */
    public void add(T member) {
        member.leaveChain();
        member.chain = this;
        member.previous = last;
        if (last == null) first = member;
        else last.next = member;
        last = member;
    }

    public void addFirst(T member) {
        member.leaveChain();
        member.chain = this;
        member.next = first;
        if (first == null) last = member;
        else first.previous = member;
        first = member;
    }

    public @Nullable T first() {
        return first;
    }

    public @Nullable T poll() {
        T member = first;
        if (member != null) member.leaveChain();
        return member;
    }

    public boolean isEmpty() {
        return first == null;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean contains(T member) {
        return member.chain == this;
    }
}
