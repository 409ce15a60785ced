package sluice.store.codec;

/** How the values of one type are written and read. None is null. */
interface Format {
    void write(Object value, Output out);

    Object read(Input in);

    /** One whose bytes follow their count, so that a reader who has seen them before can step over them. */
    abstract class Sized implements Format {
        abstract void writeBody(Object value, Output out);

        abstract Object readBody(Input in, int end);

        @Override
        public final void write(Object value, Output out) {
            int start = out.openSized();
            writeBody(value, out);
            out.closeSized(start);
        }

        @Override
        public final Object read(Input in) {
            return in.sized(this);
        }
    }
}
