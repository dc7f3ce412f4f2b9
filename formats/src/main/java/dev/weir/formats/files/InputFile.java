package dev.weir.formats.files;

import dev.weir.core.Cancellation;
import dev.weir.core.NearMatch;
import dev.weir.core.Planning;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.types.DataType;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when its table was opened.
 *
 * @param folders the names of the {@code key=value} folders between it and the path that was given
 * @param contents its bytes if they are a caller's, in which case the path is only a name for them
 */
public record InputFile(
    Path path,
    long size,
    FileTime modified,
    List<String> folders,
    @Nullable Contents contents,
    Origin origin)
    implements Serializable {
  private static final int NAMES_BETWEEN_CHECKS = 1024;

  /**
   * Where a listing found a file.
   *
   * @param given the path or glob that was listed, and any listed with it that held no files
   * @param keyTypes the types that the file's table records for its partition columns
   * @param roots what its path must stay within, each time that it is opened
   * @param whyGone what to tell a reader that finds it gone, if a likely cause is known
   */
  public record Origin(
      List<Path> given, Map<String, DataType> keyTypes, Roots roots, @Nullable String whyGone)
      implements Serializable {
    public Origin(List<Path> given, Map<String, DataType> keyTypes, Roots roots) {
      this(given, keyTypes, roots, null);
    }

    Origin with(List<Path> others) {
      return new Origin(
          Stream.concat(given.stream(), others.stream()).toList(), keyTypes, roots, whyGone);
    }

    /** Returns the error for a file from here that cannot be read. */
    public WeirException failure(Path path, IOException cause) {
      return whyGone != null && cause instanceof NoSuchFileException
          ? new WeirException(
              ErrorCode.FILE_NOT_FOUND, "The file " + path + " is gone. " + whyGone, cause)
          : InputFile.failure(path, cause, roots);
    }
  }

  public InputFile(
      Path path, long size, FileTime modified, List<String> folders, @Nullable Contents contents) {
    this(
        path,
        size,
        modified,
        folders,
        contents,
        new Origin(List.of(path), Map.of(), Roots.ANYWHERE));
  }

  /** Bytes that are in no file of the system's. Thread-safe. */
  public interface Contents {
    /** Reads one byte or more, as a channel does, or returns -1 at the end. */
    int read(ByteBuffer into, long position) throws IOException;
  }

  public static InputFile of(String name, long size, Contents contents) {
    return new InputFile(Path.of(name), size, FileTime.fromMillis(0), List.of(), contents);
  }

  public static InputFile at(Path path, BasicFileAttributes attributes) {
    return new InputFile(path, attributes.size(), attributes.lastModifiedTime(), List.of(), null);
  }

  /** Returns whether it is in an object store, where each read that was not foreseen is slow. */
  public boolean isObject() {
    return path instanceof ObjectPath;
  }

  /** Returns whether the file is still there, with the same size and time. */
  public boolean isUnchanged() throws IOException {
    try {
      if (path instanceof ObjectPath object) {
        ObjectPath now = object.afresh().looked();
        return matches(Files.readAttributes(now, BasicFileAttributes.class))
            && (object.version() == null || Objects.equals(object.version(), now.version()));
      }
      return matches(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  boolean matches(BasicFileAttributes now) {
    return now.size() == size && now.lastModifiedTime().equals(modified);
  }

  /** Returns the files of a {@link Listing}, and fails if there are none. */
  public static List<InputFile> list(List<Path> paths) {
    return requireAny(listIfAny(paths), paths);
  }

  /** Is like {@link #list}, but may return none. */
  public static List<InputFile> listIfAny(List<Path> paths) {
    return Listing.open(
        paths, Roots.ANYWHERE, Workers.NONE, Listing.Partitions.ALL, files -> files);
  }

  public static List<InputFile> requireAny(List<InputFile> files, List<Path> paths) {
    if (files.isEmpty()) {
      throw new WeirException(
          ErrorCode.FILE_NOT_FOUND, "There are no data files in " + paths + ".");
    }
    return files;
  }

  /**
   * Follows Spark's rule: {@code _day=1} is a folder of data, and a half-copied file is not one.
   */
  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !PartitionNames.isPartition(name))
        || name.endsWith("._COPYING_");
  }

  /** Returns the names in a folder, in order. */
  public static List<String> names(Path folder) throws IOException {
    return children(folder).stream().map(Map.Entry::getKey).toList();
  }

  /** Returns the names in a folder with their paths, in the order of the names. */
  public static List<Map.Entry<String, Path>> children(Path folder) throws IOException {
    List<Map.Entry<String, Path>> children = new ArrayList<>();
    Cancellation cancellation = Planning.cancellation();
    try (DirectoryStream<Path> listed = Files.newDirectoryStream(folder)) {
      for (Path child : listed) {
        children.add(Map.entry(child.getFileName().toString(), child));
        if (children.size() % NAMES_BETWEEN_CHECKS == 0) {
          cancellation.check();
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    children.sort(Map.Entry.comparingByKey());
    return children;
  }

  /** Returns what a plan calls the table of these paths. */
  public static String describe(String format, List<Path> paths) {
    Path first = paths.getFirst();
    String more = paths.size() > 1 ? " and " + (paths.size() - 1) + " more" : "";
    return format + " " + Objects.requireNonNullElse(first.getFileName(), first) + more;
  }

  /** Is like {@link #failure(Path, IOException, Roots)}, for a caller that may see any folder. */
  public static WeirException failure(Path path, IOException cause) {
    return failure(path, cause, Roots.ANYWHERE);
  }

  /**
   * Explains a failed read. For a missing file it suggests a neighbour, if that is within the
   * roots.
   */
  public static WeirException failure(Path path, IOException cause, Roots roots) {
    return switch (cause) {
      case NoSuchFileException _ ->
          new WeirException(
              ErrorCode.FILE_NOT_FOUND,
              "There is no file " + path + "." + nearMatch(path, roots),
              cause);
      case ClosedByInterruptException _ ->
          new WeirException(ErrorCode.CANCELLED, "Interrupted while reading " + path + ".", cause);
      default -> {
        String why =
            cause instanceof AccessDeniedException denied
                ? Objects.requireNonNullElse(denied.getReason(), "permission denied")
                : cause instanceof java.nio.channels.ClosedChannelException
                    ? "it is closed"
                    : cause.getMessage();
        yield new WeirException(
            ErrorCode.IO_FAILED, "Cannot read " + path + ": " + why + ".", cause);
      }
    };
  }

  private static String nearMatch(Path missing, Roots roots) {
    Path folder = missing.toAbsolutePath().getParent();
    try {
      String hint =
          folder == null || !roots.allow(folder)
              ? ""
              : NearMatch.suggest(missing.getFileName().toString(), names(folder));
      // A list of whatever else is in the folder would not help, and may not be the user's to see.
      return hint.endsWith("?") ? hint : "";
    } catch (IOException _) {
      return "";
    }
  }
}
