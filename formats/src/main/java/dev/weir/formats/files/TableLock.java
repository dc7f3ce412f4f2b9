package dev.weir.formats.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weir.formats.objects.ObjectPath;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps other threads and processes from committing to a table, whichever of its folders they name.
 * It is held only for a commit, or for a listing that commits keep spoiling. The system releases
 * the lock of a process that dies. Its file stays, since a lock on a deleted file guards nothing.
 */
public final class TableLock implements AutoCloseable {
  public static final String FILE_NAME = ".weir_lock";

  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration PATIENCE_FOR_CLAIM = Duration.ofMinutes(1);

  /** Closing any channel of a file drops the process's lock on it, so threads take turns. */
  private static final ConcurrentHashMap<Path, Turns> TURNS = new ConcurrentHashMap<>();

  /** A monitor that copies of this class in other class loaders share, held only for a moment. */
  private static final Object EVERY_LOADER = FileLock.class;

  private final Path file;
  private final ReentrantLock turn;
  private @Nullable FileChannel channel;
  private boolean claimed;

  private record Turns(ReentrantLock lock, int users) {}

  /** One try at something that another writer may hold. */
  public interface Attempt {
    boolean succeeds() throws IOException;
  }

  private TableLock(Path root) {
    file = root.resolve(FILE_NAME);
    turn =
        TURNS.merge(
                file,
                new Turns(new ReentrantLock(true), 1),
                (old, _) -> new Turns(old.lock, old.users + 1))
            .lock;
  }

  /** Returns whether a path is on this machine's own file system, which has locks. */
  public static boolean isLocal(Path path) {
    return path.getFileSystem().equals(FileSystems.getDefault());
  }

  public static TableLock forWriting(Path root) throws IOException {
    return take(root, false);
  }

  /** Needs no right to write. Where there is no file to lock, it stops this process alone. */
  static TableLock forReading(Path root) throws IOException {
    return take(root, true);
  }

  private static TableLock take(Path root, boolean shared) throws IOException {
    TableLock lock = new TableLock(root);
    try {
      lock.turn.lockInterruptibly();
    } catch (InterruptedException _) {
      lock.leave();
      throw interrupted();
    }
    try {
      if (lock.turn.getHoldCount() == 1) {
        lock.lockOutOtherProcesses(shared);
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private void lockOutOtherProcesses(boolean shared) throws IOException {
    if (!isLocal(file)) {
      if (!shared) {
        // With no lock to ask for, the file itself is the claim, and outlasts a killed writer.
        await(this::create, PATIENCE_FOR_CLAIM, ", or was killed. If it was, remove " + file);
        claimed = true;
      }
      return;
    }
    if (!shared && create()) {
      // It holds nothing, and every user who may write the table must be able to lock it.
      var _ = file.toFile().setReadable(true, false) && file.toFile().setWritable(true, false);
    }
    if (!shared || Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      FileChannel opened =
          FileChannel.open(
              file, shared ? StandardOpenOption.READ : StandardOpenOption.WRITE, NOFOLLOW_LINKS);
      channel = opened;
      await(() -> tryLock(opened, shared));
    }
  }

  private boolean create() throws IOException {
    try {
      if (file instanceof ObjectPath object) {
        object.putIfAbsent(new byte[0]);
      } else {
        Files.createFile(file);
      }
      return true;
    } catch (FileAlreadyExistsException _) {
      return false;
    }
  }

  private static boolean tryLock(FileChannel opened, boolean shared) throws IOException {
    synchronized (EVERY_LOADER) {
      try {
        return opened.tryLock(0, Long.MAX_VALUE, shared) != null;
      } catch (OverlappingFileLockException _) {
        return false;
      }
    }
  }

  /** Tries again and again, for as long as a writer waits for a lock. */
  public static void await(Attempt attempt) throws IOException {
    await(attempt, PATIENCE, "");
  }

  private static void await(Attempt attempt, Duration patience, String advice) throws IOException {
    for (long start = System.nanoTime(); !attempt.succeeds(); ) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new IOException(
            "another process has held its lock for " + patience.toSeconds() + " seconds" + advice);
      }
      try {
        // A claim is a request to another machine.
        Thread.sleep(advice.isEmpty() ? 1 : ThreadLocalRandom.current().nextInt(20, 100));
      } catch (InterruptedException _) {
        throw interrupted();
      }
    }
  }

  private static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new ClosedByInterruptException();
  }

  private void leave() {
    TURNS.computeIfPresent(
        file, (_, old) -> old.users == 1 ? null : new Turns(old.lock, old.users - 1));
  }

  /** Never fails, since the commit that it guarded stands. */
  @Override
  public void close() {
    try {
      if (channel != null) {
        synchronized (EVERY_LOADER) {
          channel.close();
        }
      } else if (claimed) {
        Files.delete(file);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(TableLock.class).warn("Cannot release {}.", file, e);
    } finally {
      turn.unlock();
      leave();
    }
  }
}
