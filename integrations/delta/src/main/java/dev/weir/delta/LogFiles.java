package dev.weir.delta;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.Roots;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.ObjectStore;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.Trees;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The local file system, or a bucket, as Kernel sees it. Hadoop's checks that a commit's name is
 * free and then renames, so two processes can both win; here a commit is a hard link, which only
 * one can make. No call is cut short by an interrupt, so that it is always known whether a commit
 * was made.
 */
final class LogFiles implements FileIO {
  private static final Pattern VERSIONED = Pattern.compile("00(\\d{18})\\.");

  /** The bytes of the two marks and the length that any Parquet file has. */
  private static final int LEAST_PARQUET = 12;

  private final Roots roots;
  private final Faults faults;
  private final Path root;
  private volatile boolean committed;
  private volatile @Nullable WeirException undecided;

  /** The local drafts of objects, which no roots need allow. */
  private final Set<Path> drafts = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Exception lastFailure;

  /** Writes a whole file, under a name that Kernel can use. */
  interface Drafter {
    void write(String draft) throws IOException;
  }

  LogFiles(Path root, Roots roots, Faults faults) {
    this.root = root;
    this.faults = faults;
    this.roots = roots;
  }

  /** Returns whether a version has been added to a log. */
  boolean hasCommitted() {
    return committed;
  }

  /** Returns why a file was last not published, if one was not. */
  Optional<Exception> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  /** Returns whether one has, or a request for one may yet succeed. */
  boolean mayHaveCommitted() {
    return committed || undecided != null;
  }

  /**
   * Returns the failure of a commit that may have been made. Kernel can hide it behind a later one.
   */
  Optional<WeirException> undecided() {
    return Optional.ofNullable(undecided);
  }

  /** Returns Kernel's name for an absolute path. */
  static String name(Path path) {
    return path instanceof ObjectPath ? path.toString() : "file:" + path.toUri().getPath();
  }

  /** Returns the file that a log names, unless the caller may not touch it. */
  Path resolve(Path folder, URI name) {
    if (root instanceof ObjectPath own && !"file".equals(name.getScheme())) {
      boolean here =
          name.getScheme() == null
              ? name.getAuthority() == null
              : name.getScheme().matches("s3[an]?")
                  && own.volume().uri().getAuthority().equals(name.getAuthority());
      if (!here || name.getPath() == null) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "A Delta log names " + name + ", which is not in its own bucket.");
      }
      return allowed(root.resolve(name.getPath()).normalize());
    }
    boolean local = name.getScheme() == null || name.getScheme().equals("file");
    if (!local || name.getAuthority() != null || name.getPath() == null) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "A Delta log names " + name + ", which is not a local file.");
    }
    Path file = folder.resolve(new File(name.getPath()).toPath());
    if (root instanceof ObjectPath && !drafts.contains(file)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "A Delta log names " + name + ", which is not in its own bucket.");
    }
    return drafts.contains(file) ? file : allowed(file);
  }

  Path allowed(Path path) {
    Planning.step();
    roots.check(path);
    return path;
  }

  /** Returns the file of one of Kernel's names. */
  Path path(String name) {
    return resolve(Path.of(""), new io.delta.kernel.internal.fs.Path(name).toUri());
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String from) throws IOException {
    Path first = path(from);
    List<FileStatus> found = new ArrayList<>();
    try {
      for (Path file : withoutGaps(first)) {
        try {
          FileStatus status = status(file);
          // The first release could publish a checkpoint that it had barely begun.
          if (!FileNames.isCheckpointFile(status.getPath()) || status.getSize() >= LEAST_PARQUET) {
            found.add(status);
          }
        } catch (NoSuchFileException _) {
          // Another writer has just tidied it away.
        }
      }
    } catch (NoSuchFileException _) {
      throw new FileNotFoundException(from);
    }
    return Utils.toCloseableIterator(found.iterator());
  }

  /**
   * A folder that changes while it is listed may show a commit and not the one before it. That one
   * is sure to be in a second listing.
   */
  private static List<Path> withoutGaps(Path first) throws IOException {
    long last = namesFrom(first).stream().mapToLong(LogFiles::version).max().orElse(-1);
    return namesFrom(first).stream().filter(file -> version(file) <= last).toList();
  }

  /** Returns the version that a name in the log starts with, or -1. */
  private static long version(Path file) {
    Matcher name = VERSIONED.matcher(file.getFileName().toString());
    return name.lookingAt() ? Long.parseLong(name.group(1)) : -1;
  }

  private static List<Path> namesFrom(Path first) throws IOException {
    try (Stream<Path> files = Files.list(requireNonNull(first.getParent()))) {
      return files.filter(file -> file.compareTo(first) >= 0).sorted().toList();
    }
  }

  private static FileStatus status(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return FileStatus.of(name(file), attributes.size(), attributes.lastModifiedTime().toMillis());
  }

  @Override
  public FileStatus getFileStatus(String name) throws IOException {
    try {
      return status(path(name));
    } catch (NoSuchFileException _) {
      throw new FileNotFoundException(name);
    }
  }

  @Override
  public String resolvePath(String name) {
    return new io.delta.kernel.internal.fs.Path(name).toString();
  }

  @Override
  public boolean mkdirs(String name) throws IOException {
    Files.createDirectories(path(name));
    return true;
  }

  @Override
  public boolean delete(String name) throws IOException {
    return Files.deleteIfExists(path(name));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw new UnsupportedOperationException(
        "Only tables that a catalog manages copy their commits.");
  }

  @Override
  public InputFile newInputFile(String name, long size) {
    Path named = path(name);
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return getFileStatus(name).getSize();
      }

      @Override
      public String path() {
        return name;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        faults.reach(Faults.Point.READ);
        Path file = named instanceof ObjectPath object ? looked(object) : named;
        if (!Files.isRegularFile(file)) {
          throw new FileNotFoundException("there is no file " + file);
        }
        return file instanceof ObjectPath
            ? new ObjectInput(Files.newByteChannel(file))
            : new Input(new RandomAccessFile(file.toFile(), "r"));
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String name) {
    Path file = path(name);
    return new OutputFile() {
      @Override
      public String path() {
        return name;
      }

      @Override
      public PositionOutputStream create(boolean onlyIfAbsent) throws IOException {
        return new Output(file);
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
          throws IOException {
        try (lines) {
          publish(
              name,
              overwrite,
              draft -> {
                try (Output out = new Output(LogFiles.this.path(draft))) {
                  while (lines.hasNext()) {
                    out.write((lines.next() + "\n").getBytes(StandardCharsets.UTF_8));
                  }
                }
              });
        }
      }
    };
  }

  /** Gives a file its name only once it is whole and on disk, and fails only if it has none. */
  void publish(String name, boolean overwrite, Drafter drafter) throws IOException {
    Path target = path(name);
    if (target instanceof ObjectPath object) {
      put(object, overwrite, drafter);
      return;
    }
    Path draft =
        target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      drafter.write(name(draft));
      faults.reach(Faults.Point.WRITE);
      if (overwrite) {
        // Hadoop's readers would check the new bytes against the sum that it kept of the old.
        Files.deleteIfExists(target.resolveSibling("." + target.getFileName() + ".crc"));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        link(target, draft);
        if (FileNames.isCommitFile(name)) {
          committed = true;
        }
      }
      Trees.tidy(
          target,
          () -> {
            faults.reach(Faults.Point.WRITE);
            Trees.sync(requireNonNull(target.getParent()));
          });
    } catch (IOException | RuntimeException e) {
      lastFailure = e;
      throw e;
    } finally {
      Trees.tidy(target, () -> Files.deleteIfExists(draft));
    }
  }

  private static Path looked(ObjectPath object) throws IOException {
    try {
      return object.looked();
    } catch (NoSuchFileException _) {
      throw new FileNotFoundException("there is no file " + object);
    }
  }

  /** A commit is a put that only one writer can win. */
  private void put(ObjectPath target, boolean overwrite, Drafter drafter) throws IOException {
    boolean commits = FileNames.isCommitFile(name(target));
    try (Staging staging = Staging.begin(target, faults)) {
      drafts.add(staging.fresh().toAbsolutePath());
      drafter.write(name(staging.fresh().toAbsolutePath()));
      faults.reach(Faults.Point.WRITE);
      if (commits) {
        target.requireConditions("A Delta commit");
        target.putIfAbsent(Files.readAllBytes(staging.fresh()));
        committed = true;
      } else {
        staging.upload(!overwrite);
      }
    } catch (ObjectStore.Undecided e) {
      // Kernel would take an IOException as a reason to commit again.
      WeirException failure =
          new WeirException(
              ErrorCode.IO_FAILED,
              "Cannot write "
                  + target
                  + ": "
                  + e.getMessage()
                  + ". Look at the table's history before writing again.",
              e);
      if (commits) {
        undecided = failure;
      }
      throw failure;
    }
  }

  private static void link(Path target, Path draft) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (IOException e) {
      // A file system on a network can make a link, and yet fail to say so.
      if (!Files.exists(target) || !Files.isSameFile(target, draft)) {
        throw e;
      }
    }
  }

  private static final class Input extends SeekableInputStream {
    private final RandomAccessFile file;

    Input(RandomAccessFile file) {
      this.file = file;
    }

    @Override
    public long getPos() throws IOException {
      return file.getFilePointer();
    }

    @Override
    public void seek(long position) throws IOException {
      file.seek(position);
    }

    @Override
    public void readFully(byte[] into, int offset, int length) throws IOException {
      file.readFully(into, offset, length);
    }

    @Override
    public int read() throws IOException {
      return file.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return file.read(into, offset, length);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  /** A draft, which is on disk once it is closed. */
  private final class Output extends PositionOutputStream {
    private final FileOutputStream file;
    private final BufferedOutputStream buffered;
    private long size;
    private boolean closed;

    Output(Path draft) throws IOException {
      faults.reach(Faults.Point.WRITE);
      file = new FileOutputStream(draft.toFile());
      buffered = new BufferedOutputStream(file);
    }

    @Override
    public long getPos() {
      return size;
    }

    @Override
    public void write(int next) throws IOException {
      buffered.write(next);
      size++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      buffered.write(bytes, offset, length);
      size += length;
    }

    @Override
    public void close() throws IOException {
      if (closed) {
        return;
      }
      closed = true;
      try (file) {
        faults.reach(Faults.Point.WRITE);
        buffered.flush();
        file.getFD().sync();
      }
    }
  }
}
