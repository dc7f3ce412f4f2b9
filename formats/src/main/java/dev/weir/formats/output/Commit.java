package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.BucketRecord;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.ObjectStore;
import dev.weir.formats.objects.Requests;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds files to a table and removes others, in what its readers see as one step. It holds the
 * table's lock, and touches no file but those that it is given.
 *
 * <ol>
 *   <li>The {@link Journal} excludes the new files, which are then moved in.
 *   <li>The journal excludes the old files instead. That rename is the commit.
 *   <li>The old files are deleted, and the journal excludes nothing.
 * </ol>
 *
 * Wherever it is cut short, deleting what the journal excludes leaves the old table or the new one.
 */
final class Commit implements AutoCloseable {
  private final Path root;
  private final Staging staging;
  private final TableLock lock;
  private Journal journal = Journal.NONE;

  /** A staged file, and what it will be in the table. */
  record Addition(Path staged, InputFile placed) {
    static Addition of(Path staged, Path place) throws IOException {
      return new Addition(staged, InputFile.at(place, Trees.attributes(staged)));
    }
  }

  private Commit(Path root, Staging staging) throws IOException {
    this.root = root;
    this.staging = staging;
    lock = TableLock.forWriting(root);
  }

  /** Waits for the lock of a table's root, and tidies up after a commit that was cut short. */
  static Commit begin(Path root, Staging staging) throws IOException {
    Commit commit = new Commit(root, staging);
    try {
      commit.deleteLeftovers();
      return commit;
    } catch (IOException | RuntimeException e) {
      commit.close();
      throw e;
    }
  }

  /** Tidies up after a commit that was cut short, and takes no lock if there was none. */
  static void recover(Path root, Staging staging) throws IOException {
    if (Journal.read(root).hasLeftovers()) {
      begin(root, staging).close();
    }
  }

  Journal journal() {
    return journal;
  }

  /**
   * Returns once the change is made, and fails only if it was not.
   *
   * @param emptied the folders to delete, unless something is left in them
   * @param next the journal's other contents after the change
   */
  void apply(List<Addition> added, List<InputFile> removed, Collection<Path> emptied, Journal next)
      throws IOException {
    for (Path folder : parents(removed.stream().map(InputFile::path))) {
      folder.getFileSystem().provider().checkAccess(folder, AccessMode.WRITE);
    }
    Journal committed = next.excluding(root, removed, emptied);
    try {
      moveIn(added);
      write(committed);
    } catch (IOException | RuntimeException e) {
      // A file system on a network can make a rename, and yet fail to say so.
      if (!Journal.read(root).id().equals(committed.id())) {
        // A journal that may yet arrive would name the new files as the table's.
        if (!(e instanceof ObjectStore.Undecided)) {
          Trees.tidy(root, this::deleteLeftovers);
        }
        throw e;
      }
    }
    Trees.tidy(root, this::deleteLeftovers);
  }

  private void moveIn(List<Addition> added) throws IOException {
    List<InputFile> files = added.stream().map(Addition::placed).toList();
    SortedSet<Path> missing = new TreeSet<>();
    for (Path folder : parents(files.stream().map(InputFile::path))) {
      // A bucket has no folders to make.
      for (Path at = folder;
          !(at instanceof ObjectPath) && !Trees.exists(at);
          at = requireNonNull(at.getParent())) {
        missing.add(at);
      }
    }
    write(journal.excluding(root, files, missing));
    for (Path folder : missing) {
      // This fails where two values differ only in case and the file system ignores that.
      if (!Files.createDirectories(folder).toRealPath().toString().equals(folder.toString())) {
        throw new FileAlreadyExistsException(folder.toString());
      }
    }
    staging.place(byPlace(added));
    for (Path folder :
        parents(Stream.concat(files.stream().map(InputFile::path), missing.stream()))) {
      Trees.sync(folder);
    }
  }

  static Map<Path, Path> byPlace(List<Addition> added) {
    Map<Path, Path> files = new LinkedHashMap<>();
    added.forEach(file -> files.put(file.placed.path(), file.staged));
    return files;
  }

  private static Set<Path> parents(Stream<Path> paths) {
    return paths.map(path -> requireNonNull(path.getParent())).collect(Collectors.toSet());
  }

  private void write(Journal next) throws IOException {
    staging.step();
    staging.replace(root.resolve(Journal.FILE_NAME), next.bytes());
    Trees.sync(root);
  }

  private void deleteLeftovers() throws IOException {
    journal = Journal.read(root);
    if (!journal.hasLeftovers()) {
      return;
    }
    // The journal's writer may have died before the disk had it.
    Trees.sync(root);
    Queue<Path> deleted = new ConcurrentLinkedQueue<>();
    List<Map.Entry<String, String>> files = List.copyOf(journal.files().entrySet());
    Requests.Numbered deletion =
        at -> {
          Path file = root.resolve(files.get(at).getKey());
          if (isInTable(file)
              && Journal.stamp(InputFile.at(file, Trees.attributes(file)))
                  .equals(files.get(at).getValue())) {
            staging.step();
            Files.delete(file);
            deleted.add(file);
          }
        };
    if (root instanceof ObjectPath) {
      Requests.forEach(files.size(), deletion);
    } else {
      for (int at = 0; at < files.size(); at++) {
        deletion.send(at);
      }
    }
    for (Path folder : parents(deleted.stream())) {
      Trees.sync(folder);
    }
    for (String name : new TreeSet<>(journal.folders()).reversed()) {
      if (!(root instanceof ObjectPath) && isInTable(root.resolve(name))) {
        Trees.deleteIfEmpty(root.resolve(name));
      }
    }
    journal = journal.excluding(root, List.of(), List.of());
    write(journal);
  }

  /** A journal that someone edited must not lead a writer to delete anything elsewhere. */
  private boolean isInTable(Path path) throws IOException {
    Path parent = path.getParent();
    return parent != null
        && Trees.exists(path)
        && Journal.rootOf(parent).equals(root)
        && parent.toRealPath().equals(parent);
  }

  /** Returns a folder's record of its buckets, as it is before this commit. */
  static Optional<BucketRecord> bucketsOf(Path folder) {
    return BucketRecord.read(folder, () -> InputFile.listIfAny(List.of(folder)));
  }

  /**
   * Gives a folder its new record of buckets, or none. That can follow the commit, since a record
   * is believed only for the files that it was made for.
   */
  void recordBuckets(Path folder, Optional<BucketRecord> record) {
    Path file = folder.resolve(BucketRecord.FILE_NAME);
    Trees.tidy(
        folder,
        () -> {
          if (record.isPresent()) {
            staging.replace(file, record.get().bytes());
          } else {
            Files.deleteIfExists(file);
          }
        });
  }

  @Override
  public void close() {
    lock.close();
  }
}
