package dev.weir.cli;

import dev.weir.DataFrame;
import dev.weir.Weir;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a path as Parquet if its first data file is that, and else as CSV. */
final class TablePath {
  private static final Pattern HIDDEN = Pattern.compile("(^|[/\\\\])[._]");

  private TablePath() {}

  static DataFrame read(Weir weir, String path) {
    return isParquet(path) ? weir.read().parquet(path) : weir.read().csv(path);
  }

  private static boolean isParquet(String path) {
    try (Stream<Path> paths = Files.walk(Path.of(path), FileVisitOption.FOLLOW_LINKS)) {
      Optional<Path> first =
          paths
              .filter(file ->
                  Files.isRegularFile(file)
                      && !HIDDEN.matcher(Path.of(path).relativize(file).toString()).find())
              .findFirst();
      if (first.isEmpty()) {
        return false;
      }
      try (InputStream bytes = Files.newInputStream(first.get())) {
        return first.get().toString().endsWith(".parquet")
            || new String(bytes.readNBytes(4), StandardCharsets.US_ASCII).equals("PAR1");
      }
    } catch (IOException | UncheckedIOException | InvalidPathException _) {
      // The engine says what is wrong with the path.
      return false;
    }
  }
}
