package dev.weir.formats.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.formats.Buckets;
import dev.weir.formats.InputFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The hidden folder beside an output, in which its next version is made.
 *
 * <pre>
 * .NAME.weir/lock   locked by the one process that is writing NAME
 * .NAME.weir/new    what NAME will be
 * .NAME.weir/scratch  files on their way into that
 * .NAME.weir/old    what NAME was, where two paths cannot be swapped in one step
 * </pre>
 *
 * The folder is its own journal: {@code old} appears only once {@code new} is whole and on disk, so
 * whoever finds both, and no NAME, finishes the move.
 */
public final class Staging implements AutoCloseable {
  /** Closing any channel of a file drops the process's lock on it, so a JVM opens each once. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path target;
  private final Path folder;
  private final Faults faults;
  private @Nullable FileChannel lock;

  private Staging(Path target, Faults faults) {
    this.target = target;
    this.faults = faults;
    folder = folderOf(target);
  }

  private static Path folderOf(Path target) {
    return target.resolveSibling("." + target.getFileName() + ".weir");
  }

  /** Takes the right to write a path, and tidies up after a writer that died. */
  static Staging begin(Path path, Faults faults) throws IOException {
    Staging staging = new Staging(real(path), faults);
    if (!HELD.add(staging.folder)) {
      throw busy();
    }
    try {
      staging.lock();
      staging.clear();
      return staging;
    } catch (IOException | RuntimeException e) {
      staging.unlock();
      throw e;
    }
  }

  /** Returns a stand-in for one that another process holds, for a task that fills a part of it. */
  static Staging ofTask(Path target) {
    return new Staging(target, Faults.NONE);
  }

  /** Returns whether it is on this machine's own file system, which has locks and links. */
  boolean isLocal() {
    return target.getFileSystem().equals(FileSystems.getDefault());
  }

  /**
   * Brings back a missing path or folder above it, if its writer died halfway through replacing it.
   */
  public static void recover(Path path) {
    try {
      for (Path missing = path.toAbsolutePath();
          missing != null && !Files.exists(missing);
          missing = missing.getParent()) {
        if (Trees.exists(folderOf(followed(missing)).resolve("old"))) {
          begin(missing, Faults.NONE).close();
        }
      }
    } catch (IOException e) {
      throw Destination.failure(path, e);
    }
  }

  private static Path followed(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    return Files.isSymbolicLink(absolute)
        ? absolute.resolveSibling(Files.readSymbolicLink(absolute))
        : absolute;
  }

  private static Path real(Path path) throws IOException {
    Path absolute = Files.exists(path) ? path.toRealPath() : followed(path);
    Path parent = absolute.getParent();
    if (parent == null) {
      throw new IOException("it is the root folder");
    }
    return Files.createDirectories(parent).toRealPath().resolve(absolute.getFileName()).normalize();
  }

  private void lock() throws IOException {
    Path file = Files.createDirectories(folder).resolve("lock");
    if (!isLocal()) {
      claim(file);
      return;
    }
    lock = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    // The last writer removes the file as it leaves, and a lock on a removed file guards nothing.
    Object identity = identity(file);
    if (lock.tryLock() == null || !Objects.equals(identity, identity(file))) {
      throw busy();
    }
  }

  /** With no lock to ask, the file itself is the claim, and outlasts a writer that is killed. */
  private static void claim(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException e) {
      throw new IOException(
          "another write to it is under way, or was killed. If it was, remove " + file, e);
    }
  }

  private static @Nullable Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private static IOException busy() {
    return new IOException("another write to it is under way");
  }

  /** Returns the output's path, with links followed. */
  Path target() {
    return target;
  }

  /** Returns the path at which to make the file or folder that will take its place. */
  Path fresh() {
    return folder.resolve("new");
  }

  /** Marks a point at which a test may fail the write, or kill the process. */
  void step() {
    faults.reach(Faults.Point.WRITE);
  }

  /** Moves a file or folder, over any file that is there, in one step that the disk then has. */
  void move(Path from, Path to) throws IOException {
    step();
    Files.move(from, to, ATOMIC_MOVE);
    Trees.sync(requireNonNull(to.getParent()));
  }

  /** Returns a path for files on their way into {@link #fresh}. */
  Path scratch() {
    return folder.resolve("scratch");
  }

  /**
   * Gives {@link #fresh} those of the target's files that stay, and returns them. Hard links let
   * the new folder be whole before it is seen, with no data copied.
   */
  List<Path> keep(Predicate<Path> stays) throws IOException {
    List<Path> kept = new ArrayList<>();
    for (Path old : Trees.list(target)) {
      Path link = fresh().resolve(target.relativize(old));
      if (Trees.isFolder(old)) {
        Trees.copyPermissions(old, Files.createDirectories(link));
      } else if (stays.test(old) && !old.equals(target.resolve(Buckets.FILE_NAME))) {
        step();
        kept.add(Files.createLink(link, old));
      }
    }
    return kept;
  }

  /** Puts {@link #fresh} in the place of the target, with a record of its buckets if it has any. */
  void publish(Exchange exchange, @Nullable Buckets buckets) throws IOException {
    record(fresh(), buckets);
    if (Trees.exists(target)) {
      Trees.copyPermissions(target, fresh());
    }
    for (Path path : Trees.list(fresh())) {
      if (Trees.isFolder(path)) {
        Trees.sync(path);
      }
    }
    step();
    if (!Trees.exists(target) || !Trees.isFolder(fresh())) {
      move(fresh(), target);
    } else if (isLocal() && exchange.swap(fresh(), target)) {
      Trees.sync(requireNonNull(target.getParent()));
    } else {
      move(target, folder.resolve("old"));
      move(fresh(), target);
    }
    step();
  }

  /** Records a folder's buckets in it, if it has any. */
  static void record(Path folder, @Nullable Buckets buckets) throws IOException {
    if (buckets != null) {
      try (OutputFile file = new OutputFile(folder.resolve(Buckets.FILE_NAME))) {
        file.write(buckets.record(folder, InputFile.listIfAny(List.of(folder))));
        file.finish();
      }
    }
  }

  /** Finishes a move that was half made, and removes what is left over. */
  private void clear() throws IOException {
    Path old = folder.resolve("old");
    if (Trees.exists(old) && Trees.exists(fresh()) && !Trees.exists(target)) {
      Files.move(fresh(), target, ATOMIC_MOVE);
      Trees.sync(requireNonNull(target.getParent()));
    }
    Trees.delete(old);
    Trees.delete(fresh());
    Trees.delete(scratch());
  }

  private void unlock() throws IOException {
    try (FileChannel _ = lock) {
      lock = null;
    } finally {
      HELD.remove(folder);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      try {
        clear();
      } finally {
        Files.delete(folder.resolve("lock"));
      }
      Files.delete(folder);
    } catch (java.nio.file.DirectoryNotEmptyException _) {
      // The next writer has moved in already.
    } finally {
      unlock();
    }
  }
}
