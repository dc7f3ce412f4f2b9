package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.encoding.OutputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The slots of one write that have a file open. Rows come slot after slot, so only a slot that lies
 * across the end of a morsel is shared by drivers, and the few latest of those wait here for the
 * other driver. One that is met again after its file was finished gets another. Thread-safe.
 */
final class Slots<C extends OutputFormat.Chunk> implements AutoCloseable {
  private static final int MOST_WAITING = 64;

  /** The rows that have been put in files. */
  final LongAdder rows = new LongAdder();

  private final OutputFormat<C> format;
  private final WriteOptions options;
  private final Path root;
  private final Set<List<String>> folders = new HashSet<>();
  private final SequencedMap<Slot, Entry<C>> open = new LinkedHashMap<>();
  private boolean any;

  private static final class Entry<C extends OutputFormat.Chunk> {
    final FileSequence<C> files;
    int writers;

    Entry(FileSequence<C> files) {
      this.files = files;
    }
  }

  /** Takes the path of the folder or single file, which it makes. */
  Slots(OutputFormat<C> format, WriteOptions options, Path root) throws IOException {
    this.format = format;
    this.options = options;
    this.root = root;
    if (!options.singleFile()) {
      Files.createDirectories(root);
    }
  }

  /** Returns the files of a slot, which stay open until {@link #leave}. */
  synchronized FileSequence<C> enter(Slot slot) throws IOException {
    Entry<C> entry = open.get(slot);
    if (entry == null) {
      entry = new Entry<>(new FileSequence<>(format, options, folder(slot.folders()), slot));
      open.put(slot, entry);
    }
    any = true;
    entry.writers++;
    return entry.files;
  }

  private Path folder(List<String> names) throws IOException {
    Path folder = root;
    for (String name : names) {
      folder = folder.resolve(name);
    }
    if (!names.isEmpty() && folders.add(names)) {
      requireFewFolders(folders.size(), options);
      Files.createDirectories(requireNonNull(folder.getParent()));
      // This fails where two values differ only in case and the file system ignores that.
      Files.createDirectory(folder);
    }
    return folder;
  }

  static void requireFewFolders(int folders, WriteOptions options) {
    if (folders > options.maxFolders()) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "partitionBy would make more than %d folders. Partition by columns of fewer values, or raise the option `maxFolders`."
              .formatted(options.maxFolders()));
    }
  }

  /** Says that a writer has left a slot, and whether it knows that no other has rows for it. */
  void leave(Slot slot, boolean whole) throws IOException {
    Entry<C> done = null;
    synchronized (this) {
      Entry<C> entry = requireNonNull(open.get(slot));
      if (--entry.writers == 0 && whole) {
        done = open.remove(slot);
      } else if (open.size() > MOST_WAITING) {
        done =
            open.entrySet().stream()
                .filter(each -> each.getValue().writers == 0)
                .findFirst()
                .map(oldest -> open.remove(oldest.getKey()))
                .orElse(null);
      }
    }
    if (done != null) {
      done.files.finish();
    }
  }

  /** Ends the files. With no rows, it writes a file of the schema alone in a slot, if given one. */
  synchronized void finish(@Nullable Slot ifEmpty) throws IOException {
    if (!any && ifEmpty != null) {
      enter(ifEmpty);
    }
    while (!open.isEmpty()) {
      open.pollFirstEntry().getValue().files.finish();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    while (!open.isEmpty()) {
      open.pollFirstEntry().getValue().files.close();
    }
  }
}
