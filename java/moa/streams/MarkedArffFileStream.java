package moa.streams;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import moa.core.InstanceExample;

/** ArffFileStream that also reads the comments with which moabridge marks synthetic rows. */
public class MarkedArffFileStream extends ArffFileStream {
    private static final long serialVersionUID = 1L;
    private static final String MARK = "%synthetic";

    /** MOA's reader drops comments, so a second reader follows it through the file. */
    private transient BufferedReader lines;

    @Override
    public String getPurposeString() {
        return "An ARFF file whose synthetic rows are marked, for EvaluatePrequentialRealRows.";
    }

    @Override
    public void restart() {
        super.restart();
        try {
            if (lines != null) {
                lines.close();
            }
            // Any byte is valid Latin-1, and only ASCII is looked for.
            lines = new BufferedReader(new InputStreamReader(
                    new FileInputStream(arffFileOption.getFile()), StandardCharsets.ISO_8859_1));
            String line;
            do {
                line = lines.readLine();
            } while (line != null && !line.trim().regionMatches(true, 0, "@data", 0, 5));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    @Override
    public InstanceExample nextInstance() {
        InstanceExample row = super.nextInstance();
        try {
            boolean marked = nextRowIsMarked();
            if (!hasMoreInstances()) {
                lines.close();
            }
            return marked ? new SyntheticExample(row.getData()) : row;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private boolean nextRowIsMarked() throws IOException {
        boolean markedAbove = false;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            line = line.trim();
            if (!line.isEmpty() && !line.startsWith("%")) {
                return markedAbove || line.endsWith(MARK);
            }
            markedAbove |= line.equals(MARK);
        }
        return false;
    }
}
