package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Buckets;
import dev.weir.formats.InputFile;
import dev.weir.memory.Reservation;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Merges the small files of each folder and bucket under a path, and publishes all in one step. */
public final class Compaction {
  private final Staging staging;
  private final WriteOptions options;
  private final Settings settings;
  private final Set<Path> merged = new HashSet<>();

  /** Small files of one format that may share a file. */
  public final class Group {
    private final Key key;
    private final List<InputFile> files;

    private Group(Key key, List<InputFile> files) {
      this.key = key;
      this.files = files;
    }

    /** Returns {@code parquet}, {@code csv} or {@code json}. */
    public String format() {
      return key.format;
    }

    public List<InputFile> files() {
      return files;
    }

    /** Replaces all the files with the rows of a query, in their order. */
    public void rewrite(OutputFormat<?> format, RowProducer producer) throws IOException {
      new Filling<>(format, options, staging, settings)
          .run(producer, staging.scratch(), new SlotRuns(List.of(), false, key.slot()), _ -> true);
      for (Path file : Trees.list(staging.scratch())) {
        if (!Trees.isFolder(file)) {
          Files.move(file, folder().resolve(file.getFileName()));
        }
      }
      files.forEach(file -> merged.add(file.path()));
    }

    /** Replaces some of the files with their text, end to end. */
    public void join(List<InputFile> alike, TextCopier copier) throws IOException {
      boolean gzip = alike.getFirst().path().toString().toLowerCase(Locale.ROOT).endsWith(".gz");
      String suffix = key.slot().newSuffix("." + key.format + (gzip ? ".gz" : ""));
      Iterator<InputFile> rest = alike.iterator();
      for (int number = 0; rest.hasNext(); number++) {
        try (OutputFile file = new OutputFile(folder().resolve(Slot.fileName(number, suffix)))) {
          try (OutputStream out = new BufferedOutputStream(Members.open(file, gzip))) {
            for (boolean first = true;
                rest.hasNext() && file.size() < options.targetFileSize();
                first = false) {
              staging.step();
              copier.copy(rest.next(), first, out);
            }
          }
          file.finish();
        }
      }
      alike.forEach(file -> merged.add(file.path()));
    }

    private Path folder() throws IOException {
      return Files.createDirectories(
          staging.fresh().resolve(staging.target().relativize(key.folder)));
    }
  }

  /** Copies a file's lines, the last with a line end, and its header too if it is the first. */
  public interface TextCopier {
    void copy(InputFile file, boolean first, OutputStream out) throws IOException;
  }

  /** Merges as much of a group as it can. */
  public interface Merger {
    void merge(Group group) throws IOException;
  }

  private record Key(Path folder, int bucket, String format) {
    static Key of(InputFile file) {
      Path path = file.path();
      return new Key(
          requireNonNull(path.getParent()),
          Buckets.numberOf(path),
          DataFiles.format(String.valueOf(path.getFileName())));
    }

    Slot slot() {
      return new Slot(List.of(), bucket);
    }
  }

  /** Takes a path that a write has been begun on. */
  private Compaction(Staging staging, WriteOptions options, Settings settings) {
    this.staging = staging;
    this.options = options;
    this.settings = settings;
  }

  /** Returns how many files were replaced. On any failure the path stays as it was. */
  public static long run(
      Path path,
      WriteOptions options,
      Settings settings,
      Faults faults,
      Reservation memory,
      Merger merger) {
    Staging.recover(path);
    if (!Files.isDirectory(path)) {
      InputFile.list(List.of(path));
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, path + " is not a folder, so it cannot be compacted.");
    }
    try (Staging staging = Staging.begin(path, faults)) {
      return new Compaction(staging, options, settings).run(merger, Exchange.forThisSystem(memory));
    } catch (IOException e) {
      throw Destination.failure(path, e);
    }
  }

  private long run(Merger merger, Exchange exchange) throws IOException {
    Path target = staging.target();
    List<InputFile> before = InputFile.listIfAny(List.of(target));
    // What a link leads to is not this folder's to replace.
    Set<Path> own = new HashSet<>(Trees.list(target));
    Map<Key, List<InputFile>> groups =
        before.stream()
            .filter(file ->
                file.size() < options.targetFileSize() / 2
                    && own.contains(file.path())
                    && DataFiles.isData(file.path()))
            .collect(Collectors.groupingBy(Key::of, LinkedHashMap::new, Collectors.toList()));
    for (Map.Entry<Key, List<InputFile>> group : groups.entrySet()) {
      if (group.getValue().size() > 1) {
        merger.merge(new Group(group.getKey(), group.getValue()));
      }
    }
    if (!merged.isEmpty()) {
      if (!InputFile.listIfAny(List.of(target)).equals(before)) {
        throw new IOException("another program changed it while it was being compacted");
      }
      staging.keep(file -> !merged.contains(file) && !describesMerged(file));
      staging.publish(exchange, Buckets.read(target, before).orElse(null));
    }
    return merged.size();
  }

  /** Hadoop keeps a checksum beside each file, and may keep a summary of them all. */
  private boolean describesMerged(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.equals("_metadata")
        || merged.contains(file.resolveSibling(name.replaceFirst("(?s)^\\.(.+)\\.crc$", "$1")));
  }
}
