package moabridge;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.UnsupportedEncodingException;

/** Holds what Java prints until Python logs it. Calling Python from here could hang its exit. */
public final class Prints extends ByteArrayOutputStream {
    private static final int MAX_BYTES = 1 << 20;

    public PrintStream printStream() throws UnsupportedEncodingException {
        return new PrintStream(this, true, "UTF-8");
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (count < MAX_BYTES) {
            super.write(bytes, offset, length);
        }
    }

    public synchronized String take() throws UnsupportedEncodingException {
        String text = toString("UTF-8");
        reset();
        return text;
    }
}
