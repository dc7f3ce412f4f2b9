package dev.weir.formats.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.weir.formats.objects.ObjectPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The first release replaced a folder NAME by two renames where it could not swap, from {@code
 * .NAME.weir/new} and to {@code .NAME.weir/old}. A kill between them left the data only there.
 */
public final class FolderSwap {
  private FolderSwap() {}

  /** Brings back a missing path, or a folder above it, that was left so. */
  public static void finish(Path path) throws IOException {
    if (path instanceof ObjectPath) {
      return;
    }
    for (Path at = path.toAbsolutePath(); at != null && !Files.exists(at); at = at.getParent()) {
      Path missing = followed(at);
      Path staged = missing.resolveSibling("." + missing.getFileName() + ".weir");
      if (Files.exists(staged.resolve("old")) && Files.exists(staged.resolve("new"))) {
        Files.move(staged.resolve("new"), missing, ATOMIC_MOVE);
      }
    }
  }

  /** Returns where a path leads, even if it is a link to something that is missing. */
  public static Path followed(Path absolute) throws IOException {
    return !(absolute instanceof ObjectPath) && Files.isSymbolicLink(absolute)
        ? absolute.resolveSibling(Files.readSymbolicLink(absolute))
        : absolute;
  }
}
