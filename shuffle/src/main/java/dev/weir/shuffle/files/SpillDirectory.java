package dev.weir.shuffle.files;

import dev.weir.core.Counters;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Reservation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/**
 * Where one engine keeps its shuffle and spill files. It writes nothing, and loads neither
 * Chronicle nor LZ4, until the first file. Thread-safe.
 */
public final class SpillDirectory implements AutoCloseable {
  private static final Set<String> MEMORY_FILE_SYSTEMS = Set.of("tmpfs", "ramfs");
  private static final int MEMORY_PER_SCRATCH_BYTE = 32;

  final Faults faults;
  final ScratchBuffers buffers;

  private final Settings settings;
  private final DiskBlocks diskBlocks;
  private final DiskQuota quota = new DiskQuota();
  private final Set<ShuffleFile> files = ConcurrentHashMap.newKeySet();
  private final SharedFiles shared = new SharedFiles(this);
  private @Nullable EngineFolder folder;
  private boolean closed;

  /** Takes its buffers from {@code scratch}, and removes what killed processes left behind. */
  public SpillDirectory(Settings settings, Reservation scratch, Faults faults) {
    this(settings, scratch, faults, DiskBlocks.forThisSystem());
  }

  SpillDirectory(Settings settings, Reservation scratch, Faults faults, DiskBlocks diskBlocks) {
    this.settings = settings;
    this.faults = faults;
    this.diskBlocks = diskBlocks;
    long memory = settings.find(Settings.MEMORY).orElse(Settings.LEAST_MEMORY);
    int threads =
        settings.find(Settings.THREADS).orElse(Runtime.getRuntime().availableProcessors());
    long affordable = memory / MEMORY_PER_SCRATCH_BYTE / ScratchBuffers.BYTES_EACH;
    buffers = new ScratchBuffers(scratch, (int) Math.min(threads + 1, affordable));
    possibleRoots(settings).forEach(EngineFolder::sweep);
  }

  private static List<Path> possibleRoots(Settings settings) {
    return settings
        .find(Settings.SPILL_DIR)
        .map(List::of)
        .orElseGet(
            () -> List.of(Path.of(System.getProperty("java.io.tmpdir")), Path.of("/var/tmp")));
  }

  /**
   * Returns where temporary folders are made. A file system in memory would free none, so one on
   * disk is preferred.
   */
  public static Path parent(Settings settings) {
    List<Path> roots = possibleRoots(settings);
    return roots.stream()
        .filter(SpillDirectory::isWritableDisk)
        .findFirst()
        .orElse(roots.getFirst());
  }

  private static boolean isWritableDisk(Path root) {
    try {
      return Files.isWritable(root)
          && !MEMORY_FILE_SYSTEMS.contains(Files.getFileStore(root).type());
    } catch (IOException _) {
      return false;
    }
  }

  /**
   * Makes an empty file, which adds the bytes that it writes to {@code counters}.
   *
   * @throws WeirException {@code SPILL_FAILED}
   */
  public synchronized ShuffleFile create(Counters counters) {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, "The engine was closed.");
    }
    EngineFolder own = folder();
    try {
      ChronicleStartup.run(own.path());
      measureLimit(own.path());
      return open(own.createFile(), quota, counters);
    } catch (IOException e) {
      throw cannotWrite(own.path(), e);
    }
  }

  /** Returns the files for frames whose owners are too small to have files of their own. */
  public SharedFiles shared() {
    return shared;
  }

  /** Makes a file at a caller's path, which must be free. It is outside {@code spill.limit}. */
  public synchronized ShuffleFile createAt(Path path) throws IOException {
    ChronicleStartup.run(path);
    DiskQuota unlimited = new DiskQuota();
    unlimited.setLimit(Long.MAX_VALUE);
    return open(Files.createFile(path), unlimited, new Counters());
  }

  private ShuffleFile open(Path path, DiskQuota limit, Counters counters) throws IOException {
    ShuffleFile file =
        new ShuffleFile(
            this, path, new MappedStorage(path, limit, diskBlocks), Lz4.FACTORY, counters);
    files.add(file);
    return file;
  }

  /** Decodes a frame of exactly some length from a file that any engine wrote. */
  public void read(FileChannel file, long position, long address, int length) throws IOException {
    new FrameReader(FrameReader.Storage.of(file), buffers, Lz4.FACTORY.safeDecompressor())
        .read(position, address, length);
  }

  /** Returns what turns frames into arrays and back, for one thread. */
  public FrameArrays arrays() {
    return new FrameArrays(buffers, Lz4.FACTORY);
  }

  private EngineFolder folder() {
    if (folder != null && folder.isIntact()) {
      return folder;
    }
    closeFolder();
    Path root = parent(settings);
    try {
      folder = EngineFolder.create(root);
      return folder;
    } catch (IOException e) {
      throw cannotWrite(root, e);
    }
  }

  /** By default nine tenths of what is free, measured anew whenever the engine has no files. */
  private void measureLimit(Path own) {
    if (files.isEmpty()) {
      long free = own.toFile().getUsableSpace();
      quota.setLimit(settings.find(Settings.SPILL_LIMIT).orElse(free - free / 10));
    }
  }

  static WeirException cannotWrite(Path path, IOException cause) {
    String reason =
        switch (cause) {
          case AccessDeniedException _ -> "permission denied";
          case FileAlreadyExistsException _ -> "it is not a folder";
          case FileSystemException failure when failure.getReason() != null -> failure.getReason();
          case FileSystemException _ -> "it does not exist and cannot be made";
          default -> cause.getMessage();
        };
    return new WeirException(
        ErrorCode.SPILL_FAILED,
        "Cannot spill to %s: %s. Set `spill.dir` to a writable folder with room, or raise `memory`."
            .formatted(path, reason),
        cause);
  }

  /** Returns the disk space that the open files hold, written or reserved. */
  public long bytesOnDisk() {
    return quota.used();
  }

  void forget(ShuffleFile file) {
    files.remove(file);
  }

  private void closeFolder() {
    if (folder != null) {
      folder.close();
      folder = null;
    }
  }

  /** Closes every file, and removes the folder. */
  @Override
  public synchronized void close() {
    closed = true;
    files.forEach(ShuffleFile::close);
    closeFolder();
    buffers.close();
  }

  /** Loads LZ4, and returns whether its native library runs. */
  public static boolean compressesNatively() {
    return Lz4.FACTORY.toString().endsWith("JNI");
  }

  /** Loaded with the first file. */
  private static final class Lz4 {
    static final LZ4Factory FACTORY = load();

    private static LZ4Factory load() {
      try {
        return LZ4Factory.nativeInstance();
      } catch (AssertionError | LinkageError _) {
        // The library is unpacked into the temp folder, which a container may not let code run
        // from.
        return LZ4Factory.safeInstance();
      }
    }
  }
}
