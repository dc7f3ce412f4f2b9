package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The files of one write. One is open at a time and takes the chunks of every lane, so files come
 * near their target size however the rows were partitioned. Thread-safe.
 */
final class FileSequence<C extends OutputFormat.Chunk> implements AutoCloseable {
  private final OutputFormat<C> format;
  private final WriteOptions options;
  private final Staging staging;
  private final String suffix;
  private Path folder;
  private @Nullable Open<C> open;
  private long folders;
  private int files;
  private long rows;

  private record Open<C>(OutputFile file, OutputFormat.Container<C> container) {}

  FileSequence(OutputFormat<C> format, WriteOptions options, Staging staging) throws IOException {
    this.format = format;
    this.options = options;
    this.staging = staging;
    suffix = "-" + UUID.randomUUID() + format.extension();
    folder = staging.fresh();
    if (!options.singleFile()) {
      Files.createDirectory(folder);
    }
  }

  /** Puts the rows that follow into a new folder, of these nested names. */
  synchronized void enter(List<String> names) throws IOException {
    endFile();
    if (++folders > options.maxFolders()) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "partitionBy would make more than %d folders. Partition by columns of fewer values, or raise the option `maxFolders`."
              .formatted(options.maxFolders()));
    }
    folder = staging.fresh();
    for (String name : names) {
      folder = folder.resolve(name);
    }
    Files.createDirectories(requireNonNull(folder.getParent()));
    // This fails where two values differ only in case and the file system ignores that.
    Files.createDirectory(folder);
    files = 0;
  }

  /** Returns how many more rows the file that takes the next chunk may have. */
  synchronized long room() {
    return options.maxRecordsPerFile() - rows;
  }

  synchronized void append(C chunk, long chunkRows) throws IOException {
    staging.step();
    Open<C> current = open == null ? startFile() : open;
    current.container.append(chunk);
    rows += chunkRows;
    if (room() <= 0 || current.file.size() >= options.targetFileSize()) {
      endFile();
    }
  }

  private Open<C> startFile() throws IOException {
    String name = String.format(Locale.ROOT, "part-%05d%s", files++, suffix);
    OutputFile file = new OutputFile(options.singleFile() ? folder : folder.resolve(name));
    try {
      open = new Open<>(file, format.begin(file));
      return open;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private void endFile() throws IOException {
    if (open != null) {
      open.container.finish();
      open.file.sync();
      close();
    }
    rows = 0;
  }

  /** Ends the last file. With no rows, an unpartitioned output gets one that holds its schema. */
  synchronized void finish(boolean partitioned) throws IOException {
    if (files == 0 && !partitioned) {
      startFile();
    }
    endFile();
  }

  @Override
  public synchronized void close() throws IOException {
    try (OutputFile _ = open == null ? null : open.file) {
      open = null;
    }
  }
}
