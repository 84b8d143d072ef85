package moabridge;

import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.regex.Pattern;

/** Reads a saved model, and refuses a class that is not allowed before any of its code runs. */
public final class ModelInput extends ObjectInputStream {
    public static final String REFUSED = "no MOA model needs this class";

    private final Pattern allowed;

    public ModelInput(InputStream source, String allowedNames) throws IOException {
        super(source);
        allowed = Pattern.compile("\\[+[ZBCSIJFD]|(?:\\[+L)?(?:" + allowedNames + ");?");
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass saved)
            throws IOException, ClassNotFoundException {
        if (!allowed.matcher(saved.getName()).matches()) {
            throw new InvalidClassException(saved.getName(), REFUSED);
        }
        return super.resolveClass(saved);
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
        throw new InvalidClassException("a proxy", REFUSED);
    }
}
