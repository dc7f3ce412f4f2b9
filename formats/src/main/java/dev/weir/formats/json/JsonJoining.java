package dev.weir.formats.json;

import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.files.TextFiles;
import dev.weir.formats.text.LineMorsel;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Joins JSON Lines files as text, which keeps every value as it was written. */
public final class JsonJoining {
  private JsonJoining() {}

  /**
   * Returns the sets of files that are compressed alike. Those that are not JSON Lines in UTF-8 are
   * in none.
   */
  public static Collection<List<InputFile>> alike(List<InputFile> inputs) {
    return inputs.stream()
        .filter(JsonRecords::hasLines)
        .collect(Collectors.partitioningBy(LineMorsel::isGzip))
        .values();
  }

  private static InputStream open(OpenFile file) throws IOException {
    InputStream text = new BufferedInputStream(LineMorsel.whole(file.file()).open(file));
    TextFiles.takeMark(text);
    return text;
  }

  public static void copy(InputFile input, OutputStream out) throws IOException {
    try (OpenFile file = new OpenFile(input);
        InputStream text = open(file)) {
      byte[] block = new byte[16 * 1024];
      byte last = '\n';
      for (int size = text.read(block); size > 0; size = text.read(block)) {
        out.write(block, 0, size);
        last = block[size - 1];
      }
      if (last != '\n') {
        out.write('\n');
      }
    } catch (java.util.zip.ZipException | EOFException e) {
      throw TextFiles.damaged(input, e);
    }
  }
}
