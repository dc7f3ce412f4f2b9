package dev.weir.shuffle.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * One engine's private folder. The engine holds a lock on a file in it, which the system releases
 * however the process ends: a folder whose lock can be had is abandoned.
 */
final class EngineFolder implements AutoCloseable {
  private static final String PREFIX = "weir-spill-";
  private static final String LOCK = "weir.lock";
  private static final Pattern DATA_FILE = Pattern.compile("\\d+\\.shuffle");

  private final Path path;
  private final FileChannel lock;
  private long files;

  private EngineFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static EngineFolder create(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      Files.createDirectories(root);
    }
    Path path = Files.createTempDirectory(root, prefixOfThisProcess());
    // Locked before it gets its name, or another process could take the folder for abandoned.
    Path unnamed = path.resolve(LOCK + ".new");
    FileChannel lock = null;
    try {
      lock = FileChannel.open(createPrivate(unnamed), WRITE);
      lock.tryLock();
      Files.move(unnamed, path.resolve(LOCK), StandardCopyOption.ATOMIC_MOVE);
      return new EngineFolder(path, lock);
    } catch (IOException e) {
      if (lock != null) {
        lock.close();
      }
      Files.deleteIfExists(unnamed);
      Files.deleteIfExists(path);
      throw e;
    }
  }

  /** Removes the folders that killed processes left in {@code root}. */
  static void sweep(Path root) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, PREFIX + "*")) {
      for (Path folder : folders) {
        // Closing any channel on a file drops this process's POSIX lock on it, so the lock of an
        // engine in this JVM, under whatever class loader, must not even be opened.
        if (!folder.getFileName().toString().startsWith(prefixOfThisProcess())
            && Files.isDirectory(folder, NOFOLLOW_LINKS)
            && Files.isRegularFile(folder.resolve(LOCK), NOFOLLOW_LINKS)) {
          removeIfAbandoned(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      // An unusable root matters only to an engine that spills, which is told then.
    }
  }

  private static void removeIfAbandoned(Path folder) {
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
      if (lock.tryLock() != null) {
        remove(folder, lock);
      }
    } catch (IOException | OverlappingFileLockException _) {
      // It is another user's, or another engine is removing it, or it holds somebody's own file.
    }
  }

  /** Deletes only what Weir names. The lock goes last, so that a later sweep can finish the job. */
  private static void remove(Path folder, FileChannel lock) throws IOException {
    try (lock;
        DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (DATA_FILE.matcher(file.getFileName().toString()).matches()
            && Files.isRegularFile(file, NOFOLLOW_LINKS)) {
          Files.deleteIfExists(file);
        }
      }
    }
    Files.deleteIfExists(folder.resolve(LOCK));
    Files.deleteIfExists(folder);
  }

  /** The start time tells apart processes with one id, as in containers that share a volume. */
  private static String prefixOfThisProcess() {
    ProcessHandle process = ProcessHandle.current();
    long start = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    return PREFIX + process.pid() + "-" + start + "-";
  }

  private static Path createPrivate(Path file) throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createFile(file);
    }
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  Path path() {
    return path;
  }

  /** Returns false once something, such as a cleaner of temp folders, has removed the lock. */
  boolean isIntact() {
    return Files.isRegularFile(path.resolve(LOCK), NOFOLLOW_LINKS);
  }

  Path createFile() throws IOException {
    return createPrivate(path.resolve(files++ + ".shuffle"));
  }

  @Override
  public void close() {
    try (lock) {
      remove(path, lock);
    } catch (IOException | DirectoryIteratorException _) {
      // It is gone already, or is left for the next sweep. Neither is a reason to fail the host.
    }
  }
}
