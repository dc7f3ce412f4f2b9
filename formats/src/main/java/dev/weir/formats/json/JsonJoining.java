package dev.weir.formats.json;

import dev.weir.formats.InputFile;
import dev.weir.formats.OpenFile;
import dev.weir.formats.TextFiles;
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

  /** Returns the sets of files that are compressed alike. Those that are not UTF-8 are in none. */
  public static Collection<List<InputFile>> alike(List<InputFile> inputs) {
    return inputs.stream()
        .filter(JsonJoining::isUtf8)
        .collect(Collectors.partitioningBy(JsonPiece::isGzip))
        .values();
  }

  private static boolean isUtf8(InputFile input) {
    try (OpenFile file = new OpenFile(input);
        InputStream text = open(file)) {
      return text.read() == '{' && text.read() > 0;
    } catch (IOException e) {
      throw TextFiles.damaged(input, e);
    }
  }

  private static InputStream open(OpenFile file) throws IOException {
    InputStream text =
        new BufferedInputStream(new JsonPiece(file.file(), 0, file.file().size()).open(file));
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
