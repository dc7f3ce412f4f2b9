package dev.weir.session.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.Roots;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.objects.ObjectPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;

/** Keeps the paths in SQL text within {@code files.roots}. */
public final class FilePaths {
  private FilePaths() {}

  /** Reads a path of SQL that is confined, to which any other file system is forbidden. */
  public static Path parseConfined(String text, Supplier<Path> parser) {
    try {
      return parser.get();
    } catch (WeirException e) {
      throw e.code() == ErrorCode.UNSUPPORTED
          ? new WeirException(
              ErrorCode.ACCESS_DENIED, text + " is outside the folders of `files.roots`.", e)
          : e;
    }
  }

  /** Refuses a path on one of a cluster's file systems, for work that needs the machine's own. */
  public static void requireLocal(Path path, String work) {
    if (!TableLock.isLocal(path) && !(path instanceof ObjectPath)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          work
              + " needs a local or mounted path, or one that weir-s3 reaches, which "
              + path
              + " is not.");
    }
  }

  /**
   * An output is staged beside its path and committed in its table's root, so those must be within
   * the roots too.
   */
  public static void requireWritable(Roots roots, Path path) {
    Path real = roots.check(path);
    roots.check(Objects.requireNonNullElse(real.getParent(), real));
    roots.check(Journal.rootOf(real));
    if (Files.isSymbolicLink(path) && !Files.exists(path)) {
      throw new WeirException(ErrorCode.ACCESS_DENIED, path + " is a link that leads nowhere.");
    }
  }
}
