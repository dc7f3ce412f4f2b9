package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.InputFile;
import dev.weir.formats.objects.ObjectPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Work on a folder with everything in it. Links within it are never followed. */
public final class Trees {
  private Trees() {}

  static boolean exists(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }

  static boolean isFolder(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  /** Returns a path and all below it, each folder before its contents; or none if it is missing. */
  public static List<Path> list(Path root) throws IOException {
    if (!exists(root)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  public static void delete(Path root) throws IOException {
    for (Path path : list(root).reversed()) {
      Files.delete(path);
    }
  }

  /** Returns the files under a folder. */
  static List<Path> files(Path root) throws IOException {
    return list(root).stream().filter(path -> !isFolder(path)).toList();
  }

  static List<String> namesIfAny(Path folder) throws IOException {
    return childrenIfAny(folder).stream().map(child -> child.getFileName().toString()).toList();
  }

  static List<Path> childrenIfAny(Path folder) throws IOException {
    try {
      return InputFile.children(folder).stream().map(Map.Entry::getValue).toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  /** Follows the links in as much of an absolute path as exists. */
  public static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    try {
      return path.toRealPath();
    } catch (NoSuchFileException e) {
      if (parent == null) {
        throw e;
      }
      Path plain = real(parent).resolve(path.getFileName());
      // What follows a missing folder and its ".." may exist, and be a link.
      return plain.equals(path) ? plain.normalize() : real(plain.normalize());
    }
  }

  /** Makes a folder and those above it, and returns once the disk has them. */
  public static void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !(folder instanceof ObjectPath) && !Files.isDirectory(folder)) {
      createFolders(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  public static void deleteIfEmpty(Path folder) throws IOException {
    try {
      if (!(folder instanceof ObjectPath) && isFolder(folder)) {
        Files.deleteIfExists(folder);
      }
    } catch (DirectoryNotEmptyException _) {
      // Another writer is using it.
    }
  }

  /** Gives a file a name unless that is taken, which of racing writers only one can do. */
  static boolean moveIfAbsent(Path from, Path to) throws IOException {
    try {
      try {
        Files.createLink(to, from);
      } catch (UnsupportedOperationException | FileSystemException _) {
        // The name is taken, which this finds too; or the file system has no hard links.
        Files.move(from, to);
      }
      return true;
    } catch (FileAlreadyExistsException _) {
      return false;
    }
  }

  /**
   * Returns once the disk has a folder's names, even if the thread is interrupted. Windows has no
   * call for it.
   */
  public static void sync(Path folder) throws IOException {
    boolean interrupted = false;
    try {
      for (boolean done = !isPosix(folder); !done; ) {
        interrupted |= Thread.interrupted();
        try (FileChannel channel = FileChannel.open(folder)) {
          channel.force(true);
          done = true;
        } catch (ClosedByInterruptException _) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Work on files. */
  public interface Work {
    void run() throws IOException;
  }

  /**
   * Does work that comes after a write's outcome is settled, and only logs a failure. A caller who
   * heard of one would write the committed rows again.
   */
  public static void tidy(Path output, Work work) {
    try {
      work.run();
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(Trees.class).warn("Cannot tidy up after writing {}.", output, e);
    }
  }

  /** Gives a file the permissions of another, and its group and owner if this user may. */
  static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
      view.setPermissions(old.permissions());
      try {
        view.setGroup(old.group());
        view.setOwner(old.owner());
      } catch (FileSystemException _) {
        // Only root may give a file away.
      }
    }
  }

  static boolean isPosix(Path path) {
    return Files.getFileAttributeView(path, PosixFileAttributeView.class) != null;
  }
}
