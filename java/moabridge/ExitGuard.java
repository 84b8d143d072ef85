package moabridge;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/**
 * An agent that turns System.exit, which would end Python too, into an Error.
 *
 * <p>As a class loads, its constant pool's reference to System.exit is pointed at exit below.
 * No bytecode changes.
 */
public final class ExitGuard implements ClassFileTransformer {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** The size of a constant after its tag, by tag; a UTF8 constant's text comes on top. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int COUNT_OFFSET = 8;

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ExitGuard());
    }

    public static void exit(int status) {
        String caller = new Throwable().getStackTrace()[1].getClassName();
        throw new Error(caller + " gave up and called System.exit(" + status + ")");
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
            ProtectionDomain domain, byte[] bytes) {
        // JPype's own loader, used when the class path is not ASCII, gives no name.
        // String's search is compiled early, so it costs start-up less than walking every pool.
        if (loader == null || (name != null && name.startsWith("org/jpype/"))
                || !new String(bytes, StandardCharsets.ISO_8859_1).contains("\0\4exit")) {
            return null;
        }
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(COUNT_OFFSET);
        int[] starts = new int[count];
        int end = COUNT_OFFSET + 2;
        for (int i = 1; i < count; i++) {
            int tag = bytes[end];
            starts[i] = end + 1;
            end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        for (int start : starts) {
            if (start > 0 && bytes[start - 1] == METHOD
                    && nameAt(file, starts, start).equals("java/lang/System")
                    && nameAt(file, starts, start + 2).equals("exit")) {
                return redirect(bytes, count, end, start);
            }
        }
        return null;
    }

    /** The name of the class, or name-and-type, constant whose index stands at `offset`. */
    private static String nameAt(ByteBuffer file, int[] starts, int offset) {
        int text = starts[file.getChar(starts[file.getChar(offset)])];
        return new String(file.array(), text + 2, file.getChar(text), StandardCharsets.ISO_8859_1);
    }

    private static byte[] redirect(byte[] bytes, int count, int poolEnd, int method) {
        byte[] guard = "moabridge/ExitGuard".getBytes(StandardCharsets.ISO_8859_1);
        ByteBuffer out = ByteBuffer.allocate(bytes.length + guard.length + 6);
        out.put(bytes, 0, poolEnd);
        out.put((byte) UTF8).putChar((char) guard.length).put(guard);
        out.put((byte) CLASS).putChar((char) count);
        out.put(bytes, poolEnd, bytes.length - poolEnd);
        return out.putChar(COUNT_OFFSET, (char) (count + 2)).putChar(method, (char) (count + 1)).array();
    }
}
