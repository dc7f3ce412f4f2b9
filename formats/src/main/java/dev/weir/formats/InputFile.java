package dev.weir.formats;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A file as it was when its table was opened. */
public record InputFile(Path path, long size, FileTime modified) {
  private static final int DEEPEST_FOLDER = 64;

  /**
   * Returns the files named, and those under the folders named in the order of their names. Within
   * a folder, names that start with a dot or an underscore are passed over, as are empty files.
   */
  public static List<InputFile> list(List<Path> paths) {
    List<InputFile> files = new ArrayList<>();
    for (Path path : paths) {
      collect(path, 0, files);
    }
    if (files.isEmpty()) {
      throw new WeirException(
          ErrorCode.FILE_NOT_FOUND, "There are no data files in " + paths + ".");
    }
    return files;
  }

  private static void collect(Path path, int depth, List<InputFile> files) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        for (Path child : children(path, depth)) {
          collect(child, depth + 1, files);
        }
      } else if (!attributes.isRegularFile()) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED, path + " is a pipe or a device. Save its data to a file first.");
      } else if (depth == 0 || attributes.size() > 0) {
        files.add(new InputFile(path, attributes.size(), attributes.lastModifiedTime()));
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  private static List<Path> children(Path folder, int depth) throws IOException {
    if (depth > DEEPEST_FOLDER) {
      throw new IOException("its folders nest more than " + DEEPEST_FOLDER + " deep");
    }
    // Reading these as plain folders would lose a column, or bring back deleted rows.
    if (depth > 0 && folder.getFileName().toString().contains("=")) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          folder + " is a key=value folder. To read its files without the key, name it directly.");
    }
    if (Files.isDirectory(folder.resolve("_delta_log"))) {
      throw new WeirException(ErrorCode.UNSUPPORTED, folder + " is a Delta table.");
    }
    return names(folder).stream()
        .filter(name -> !name.startsWith(".") && !name.startsWith("_"))
        .map(folder::resolve)
        .toList();
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.map(child -> child.getFileName().toString()).sorted().toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Returns what a plan calls the table of these paths. */
  public static String describe(String format, List<Path> paths) {
    Path first = paths.getFirst();
    String more = paths.size() > 1 ? " and " + (paths.size() - 1) + " more" : "";
    return format + " " + Objects.requireNonNullElse(first.getFileName(), first) + more;
  }

  static WeirException failure(Path path, IOException cause) {
    return switch (cause) {
      case NoSuchFileException _ ->
          new WeirException(
              ErrorCode.FILE_NOT_FOUND, "There is no file " + path + "." + nearMatch(path), cause);
      case ClosedByInterruptException _ ->
          new WeirException(ErrorCode.CANCELLED, "Interrupted while reading " + path + ".", cause);
      default -> {
        String why =
            cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        yield new WeirException(
            ErrorCode.IO_FAILED, "Cannot read " + path + ": " + why + ".", cause);
      }
    };
  }

  private static String nearMatch(Path missing) {
    Path folder = missing.toAbsolutePath().getParent();
    try {
      String hint =
          folder == null ? "" : NearMatch.suggest(missing.getFileName().toString(), names(folder));
      // A list of whatever else is in the folder would not help, and may not be the user's to see.
      return hint.endsWith("?") ? hint : "";
    } catch (IOException _) {
      return "";
    }
  }
}
