package dev.weir.formats.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.BucketRecord;
import dev.weir.formats.Buckets;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.TableFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Merges the small files of each folder and bucket under a path, and commits each table's in one
 * step.
 */
public final class Compaction {
  private final Staging staging;
  private final WriteOptions options;
  private final Settings settings;
  private final List<InputFile> merged = new ArrayList<>();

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
      new Filling<>(format, options, staging, settings, Workers.NONE)
          .run(
              producer,
              staging.scratch(),
              new SlotRuns(List.of(), false, key.slot(), Zone.UTC),
              _ -> true);
      for (Path file : Trees.files(staging.scratch())) {
        Files.move(file, folder().resolve(file.getFileName()));
      }
      merged.addAll(files);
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
      merged.addAll(alike);
    }

    private Path folder() throws IOException {
      return Files.createDirectories(
          staging.fresh().resolve(staging.target().relativize(key.folder).toString()));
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
          requireNonNull(path.getParent()), Buckets.numberOf(path), DataFiles.format(path));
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

  /** Returns how many files were replaced. On any failure the rows stay as they were. */
  public static long run(
      Path path, WriteOptions options, Settings settings, Faults faults, Merger merger) {
    try {
      Path target = Staging.real(path);
      if (!Files.isDirectory(target)) {
        InputFile.list(List.of(path));
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, path + " is not a folder, so it cannot be compacted.");
      }
      TableFormat.refuseAround(target);
      try (Staging staging = Staging.begin(target, faults)) {
        Commit.recover(Journal.rootOf(target), staging);
        return new Compaction(staging, options, settings).run(merger);
      }
    } catch (IOException e) {
      throw Destination.failure(path, e);
    }
  }

  private long run(Merger merger) throws IOException {
    Map<Key, List<InputFile>> groups =
        InputFile.listIfAny(List.of(staging.target())).stream()
            .filter(
                file -> file.size() < options.targetFileSize() / 2 && DataFiles.isData(file.path()))
            .collect(Collectors.groupingBy(Key::of, LinkedHashMap::new, Collectors.toList()));
    for (Map.Entry<Key, List<InputFile>> group : groups.entrySet()) {
      Path folder = group.getKey().folder;
      // What a link leads to is not this folder's to replace.
      if (group.getValue().size() > 1 && Trees.real(folder).equals(folder)) {
        try {
          merger.merge(new Group(group.getKey(), group.getValue()));
        } catch (WeirException e) {
          throw e.getCause() instanceof NoSuchFileException ? conflict() : e;
        }
      }
    }
    Map<Path, List<Commit.Addition>> added = new HashMap<>();
    for (Path file : Trees.files(staging.fresh())) {
      Path place = staging.target().resolve(staging.fresh().relativize(file));
      added
          .computeIfAbsent(rootOf(place), _ -> new ArrayList<>())
          .add(Commit.Addition.of(file, place));
    }
    Map<Path, List<InputFile>> tables =
        merged.stream().collect(Collectors.groupingBy(file -> rootOf(file.path())));
    for (Map.Entry<Path, List<InputFile>> table : tables.entrySet()) {
      commit(table.getKey(), added.getOrDefault(table.getKey(), List.of()), table.getValue());
    }
    return merged.size();
  }

  private static Path rootOf(Path file) {
    return Journal.rootOf(requireNonNull(file.getParent()));
  }

  private WeirException conflict() {
    return Destination.conflict(staging.target(), "another writer replaced files in it first");
  }

  /** Files that were added meanwhile stay as they are. */
  private void commit(Path root, List<Commit.Addition> added, List<InputFile> replaced)
      throws IOException {
    Path top = root.startsWith(staging.target()) ? root : staging.target();
    staging.prepare(Commit.byPlace(added));
    try (Commit commit = Commit.begin(root, staging)) {
      // Hadoop keeps a checksum beside each file, and may keep a summary of them all.
      List<Path> markers = new ArrayList<>(List.of(top.resolve("_metadata")));
      for (InputFile file : replaced) {
        if (!file.isUnchanged()) {
          throw conflict();
        }
        markers.add(file.path().resolveSibling("." + file.path().getFileName() + ".crc"));
      }
      List<InputFile> removed = new ArrayList<>(replaced);
      for (Path marker : markers) {
        if (Files.isRegularFile(marker, NOFOLLOW_LINKS)) {
          removed.add(InputFile.at(marker, Trees.attributes(marker)));
        }
      }
      List<InputFile> files = added.stream().map(Commit.Addition::placed).toList();
      Optional<BucketRecord> record =
          Commit.bucketsOf(top).map(old -> old.with(top, files, replaced));
      commit.apply(added, removed, List.of(), commit.journal());
      commit.recordBuckets(top, record);
    }
  }
}
