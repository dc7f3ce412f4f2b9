package dev.weir.formats.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.formats.files.FolderSwap;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.Uploads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The hidden folder beside an output, in which one write makes its files. Any number of writes may
 * have one at once.
 *
 * <pre>
 * .NAME.weir-USER/ID.lock     locked for as long as the write lives
 * .NAME.weir-USER/ID/new      the files to publish, in the folders that they will have
 * .NAME.weir-USER/ID/scratch  files on their way into that
 * .NAME.weir-USER/ID/turn     there while it replaces a single file
 * </pre>
 *
 * A reader never looks here, so whoever can take a lock deletes what its dead owner left. For an
 * output in an object store it is a local folder.
 */
public final class Staging implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("(?s)\\..+\\.weir(-\\p{XDigit}+)?");
  private static final String LOCK = ".lock";
  private static final String TURN = "turn";
  private static final int MOST_TRIES = 100;

  /** Users have folders of their own, since one may not write in another's. */
  private static final String USER =
      Integer.toHexString(System.getProperty("user.name", "").hashCode());

  /** Starts each id. Closing any channel of a file would drop this process's own lock on it. */
  private static final String PROCESS =
      ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH).toEpochMilli()
          + "-";

  private final Path target;
  private final Path shared;
  private final Path folder;
  private final Faults faults;
  private @Nullable FileChannel lock;
  private final Uploads uploads;

  private Staging(Path target, Faults faults) {
    this.target = target;
    this.faults = faults;
    uploads = new Uploads(target);
    shared =
        target instanceof ObjectPath object
            ? object.volume().localFolder().resolve(".uploads.weir-" + USER)
            : target.resolveSibling("." + target.getFileName() + ".weir-" + USER);
    folder = shared.resolve(PROCESS + UUID.randomUUID());
  }

  /** Makes one for a {@linkplain #real real} path, and tidies up after writers that died. */
  public static Staging begin(Path target, Faults faults) throws IOException {
    for (int tries = 1; ; tries++) {
      Staging staging = new Staging(target, faults);
      try {
        staging.create();
        return staging;
      } catch (IOException e) {
        staging.close();
        // Another writer deletes the shared folder as it leaves, if it finds that empty.
        boolean raced = e instanceof NoSuchFileException || e instanceof FileAlreadyExistsException;
        if (!raced || tries == MOST_TRIES) {
          throw e;
        }
      }
    }
  }

  /** Returns a stand-in for one that another process holds, for a task that fills a part of it. */
  static Staging ofTask(Path target) {
    return new Staging(target, Faults.NONE);
  }

  /** Returns the one spelling of an output's path, which need not exist. */
  static Path real(Path path) throws IOException {
    FolderSwap.finish(path);
    Path real = Trees.real(FolderSwap.followed(path.toAbsolutePath()));
    if (real.getParent() == null) {
      throw new IOException(
          real instanceof ObjectPath
              ? "it is a whole bucket; name a folder in it"
              : "it is the root folder");
    }
    return real;
  }

  static boolean isStaging(Path path) {
    return NAME.matcher(String.valueOf(path.getFileName())).matches();
  }

  private void create() throws IOException {
    sweep(shared);
    Trees.createFolders(requireNonNull(shared.getParent()));
    Files.createDirectories(shared);
    if (Files.isSymbolicLink(shared)) {
      throw new IOException(shared + " is a link");
    }
    if (TableLock.isLocal(shared)) {
      lock = FileChannel.open(lockFile(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      if (lock.tryLock() == null || !Files.exists(lockFile())) {
        throw new NoSuchFileException(lockFile() + ", which was taken for a dead writer's");
      }
    }
    // Rows on their way to a bucket lie among other users' temporary files.
    if (target instanceof ObjectPath && Trees.isPosix(shared)) {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(folder);
    }
  }

  private Path lockFile() {
    return shared.resolve(folder.getFileName() + LOCK);
  }

  /** Deletes from a shared folder what dead writers left, as far as this user may. */
  static void sweep(Path shared) {
    if (!TableLock.isLocal(shared) || !Trees.isFolder(shared)) {
      return;
    }
    try {
      for (String name : InputFile.names(shared)) {
        if (name.endsWith(LOCK) && !name.startsWith(PROCESS)) {
          sweep(shared.resolve(name), shared.resolve(name.replace(LOCK, "")));
        }
      }
      Trees.deleteIfEmpty(shared);
    } catch (IOException e) {
      LoggerFactory.getLogger(Staging.class).debug("Cannot tidy {}.", shared, e);
    }
  }

  private static void sweep(Path lockFile, Path folder) throws IOException {
    try (FileChannel channel =
        FileChannel.open(lockFile, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
      if (channel.tryLock() != null) {
        Trees.delete(folder);
        Files.delete(lockFile);
      }
    } catch (NoSuchFileException | OverlappingFileLockException _) {
      // Its writer has finished, or another thread is tidying it.
    }
  }

  /**
   * Waits until no other write of the path has the turn, and keeps it until this one is closed.
   * Each makes its mark before it looks for others, so of two at once at least one sees the other
   * and steps back. Unlike a lock, this leaves no file beside the output.
   */
  void awaitTurn() throws IOException {
    TableLock.await(() -> {
      // Writers that stepped back together must not come back together.
      if (ThreadLocalRandom.current().nextBoolean() && anotherHasTurn()) {
        sweep(shared);
        return false;
      }
      Path mark = Files.createFile(folder.resolve(TURN));
      if (!anotherHasTurn()) {
        return true;
      }
      Files.delete(mark);
      return false;
    });
  }

  private boolean anotherHasTurn() throws IOException {
    return InputFile.names(shared).stream()
        .map(shared::resolve)
        .anyMatch(other -> !other.equals(folder) && Trees.exists(other.resolve(TURN)));
  }

  /** Returns the output's path, with links followed. */
  Path target() {
    return target;
  }

  /** Returns the path at which to make the new file, or the folder of new files. */
  public Path fresh() {
    return folder.resolve("new");
  }

  /** Returns a path for files on their way into {@link #fresh}. */
  Path scratch() {
    return folder.resolve("scratch");
  }

  /** Marks a point at which a test may fail the write, or kill the process. */
  public void step() {
    faults.reach(Faults.Point.WRITE);
  }

  /** Gives a small file its new contents in one step, for every user to read. */
  void replace(Path file, byte[] contents) throws IOException {
    if (file instanceof ObjectPath object) {
      object.put(contents);
      return;
    }
    Path draft = folder.resolve(UUID.randomUUID().toString());
    Files.write(
        draft,
        contents,
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.WRITE,
        StandardOpenOption.DSYNC);
    var _ = TableLock.isLocal(draft) && draft.toFile().setReadable(true, false);
    Files.move(draft, file, ATOMIC_MOVE);
  }

  /**
   * Does as much of {@link #place} as nobody can see, so that little is left to do under a lock.
   */
  void prepare(Map<Path, Path> files) throws IOException {
    if (target instanceof ObjectPath) {
      uploads.send(objects(files));
    }
  }

  /**
   * Moves staged files, given by their places, into folders that exist. If it fails, some may have
   * moved.
   */
  public void place(Map<Path, Path> files) throws IOException {
    if (target instanceof ObjectPath) {
      prepare(files);
      step();
      uploads.publish(objects(files), false);
      return;
    }
    for (Map.Entry<Path, Path> file : files.entrySet()) {
      step();
      Files.move(file.getValue(), file.getKey(), ATOMIC_MOVE);
    }
  }

  /** Makes the one staged file the object that is its target. */
  public void upload(boolean onlyIfAbsent) throws IOException {
    uploads.publish(Map.of((ObjectPath) target, fresh()), onlyIfAbsent);
  }

  private static Map<ObjectPath, Path> objects(Map<Path, Path> files) {
    return files.entrySet().stream()
        .collect(Collectors.toMap(file -> (ObjectPath) file.getKey(), Map.Entry::getValue));
  }

  /** Never fails, so that it cannot hide whether the write was committed. */
  @Override
  public void close() {
    Trees.tidy(target, uploads::close);
    Trees.tidy(
        target,
        () -> {
          try (FileChannel held = lock) {
            Trees.delete(folder);
            if (held != null) {
              Files.deleteIfExists(lockFile());
            }
          }
          Trees.deleteIfEmpty(shared);
        });
  }
}
