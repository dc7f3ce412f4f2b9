package dev.weir.formats.output;

import dev.weir.formats.encoding.OutputFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The files of one slot. One is open at a time and takes the chunks of every driver, so files come
 * near their target size however the rows were partitioned. Thread-safe.
 */
final class FileSequence<C extends OutputFormat.Chunk> implements AutoCloseable {
  private final OutputFormat<C> format;
  private final WriteOptions options;
  private final Path path;
  private final String suffix;

  /** The number that all its files have, with their own after the suffix; or -1. */
  private final int partition;

  private @Nullable Open<C> open;
  private int files;
  private long rows;

  private record Open<C>(OutputFile file, OutputFormat.Container<C> container) {
    void finish() throws IOException {
      try (file) {
        container.finish();
        file.finish();
      }
    }
  }

  /** Takes the folder for the files or, if there is to be a single one, its path. */
  FileSequence(OutputFormat<C> format, WriteOptions options, Path path, Slot slot) {
    this.format = format;
    this.options = options;
    this.path = path;
    partition = options.cut() == WriteOptions.Cut.PARTITION ? slot.bucket() : -1;
    suffix = partition < 0 ? slot.newSuffix(format.extension()) : Slot.ONLY.newSuffix("");
  }

  /** Returns how many more rows the file that takes the next chunk may have. */
  synchronized long room() {
    return options.maxRecordsPerFile() - rows;
  }

  void append(C chunk, long chunkRows) throws IOException {
    Open<C> full;
    synchronized (this) {
      Open<C> current = open == null ? startFile() : open;
      current.container.append(chunk);
      rows += chunkRows;
      full = room() <= 0 || current.file.size() >= options.targetFileSize() ? detach() : null;
    }
    // Other drivers go on to the next file while this one waits for the disk.
    if (full != null) {
      full.finish();
    }
  }

  private Open<C> startFile() throws IOException {
    OutputFile file =
        new OutputFile(
            options.singleFile()
                ? path
                : path.resolve(
                    partition < 0
                        ? Slot.fileName(files, suffix)
                        : Slot.fileName(
                            partition,
                            suffix
                                + String.format(Locale.ROOT, "-c%03d", files)
                                + format.extension())));
    files++;
    try {
      open = new Open<>(file, format.begin(file));
      return open;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private @Nullable Open<C> detach() {
    Open<C> detached = open;
    open = null;
    rows = 0;
    return detached;
  }

  /** Ends the last file. If there was none, it writes one that holds only the schema. */
  synchronized void finish() throws IOException {
    if (files == 0) {
      startFile();
    }
    Open<C> last = detach();
    if (last != null) {
      last.finish();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    Open<C> last = detach();
    if (last != null) {
      last.file.close();
    }
  }
}
