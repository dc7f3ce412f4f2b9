package dev.weir.formats.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.BucketRecord;
import dev.weir.formats.Buckets;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.files.TableFormat;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.types.DataType;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether a write may touch what is at its destination, and puts its files there. */
final class Publication {
  private final Destination destination;
  private final String extension;
  private final Staging staging;
  private final Path target;
  private final Path root;
  private @Nullable Overwrite overwrite;

  /** The single file that is to be replaced, as it was at the start, if the query reads it. */
  private @Nullable InputFile rewritten;

  Publication(Destination destination, String extension, Staging staging) {
    this.destination = destination;
    this.extension = extension;
    this.staging = staging;
    target = staging.target();
    root = Journal.rootOf(target);
  }

  /**
   * Returns false if there is nothing to do, and fails if the write is not allowed.
   *
   * @param sources what the query reads
   */
  boolean prepare(FilesRead sources) throws IOException {
    if (destination.options().singleFile()) {
      if (destination.mode() == Destination.Mode.OVERWRITE && isRead(sources)) {
        Path now = target instanceof ObjectPath object ? object.looked() : target;
        rewritten = InputFile.at(now, Trees.attributes(now));
      }
      return isWanted();
    }
    Commit.recover(root, staging);
    if (!isWanted()) {
      return false;
    }
    requireLikeRestOfTable();
    if (destination.mode() == Destination.Mode.OVERWRITE) {
      Inventory before = Inventory.between(target, staging);
      for (Path stranger : before.strangers()) {
        TableFormat.refuseAt(stranger);
      }
      if (!before.strangers().isEmpty()) {
        throw refusal(before.strangers().getFirst(), "not a data file or a key=value folder");
      }
      if (!destination.replacesAll()) {
        for (InputFile file : before.files()) {
          requireAlike(file.path());
        }
      }
      overwrite = new Overwrite(destination, target, before, sources);
    } else {
      var _ = holdsDataAlike();
    }
    return true;
  }

  private boolean isRead(FilesRead sources) throws IOException {
    if (Trees.exists(target)) {
      for (InputFile source : sources.files()) {
        if (source.path().getFileSystem().equals(target.getFileSystem())
            && Trees.real(source.path().toAbsolutePath()).equals(target)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isWanted() throws IOException {
    if (!Trees.exists(target) || holdsOnlyRecords()) {
      return true;
    }
    if (destination.mode() == Destination.Mode.IGNORE) {
      return false;
    }
    if (destination.mode() == Destination.Mode.ERROR) {
      throw refusal("it exists. Set the mode to `overwrite`, `append` or `ignore`");
    }
    boolean single = destination.options().singleFile();
    if (single ? !Files.isRegularFile(target) : !Trees.isFolder(target)) {
      throw refusal(
          single
              ? "it is not a plain file"
              : "it is not a folder. To write one file, set the option `singleFile`");
    }
    TableFormat.refuseAt(target);
    return true;
  }

  /** One file speaks for all, so that the cost of an append does not grow with the table. */
  private boolean holdsDataAlike() throws IOException {
    Optional<Path> sample = Inventory.anyDataFile(target);
    sample.ifPresent(this::requireAlike);
    return sample.isPresent();
  }

  /** A partition that is written by its own path must leave its table readable. */
  private void requireLikeRestOfTable() throws IOException {
    for (Path at = target; !at.equals(root); at = requireNonNull(at.getParent())) {
      Optional<Path> sample = Inventory.anyDataFileBeside(at);
      if (sample.isPresent()) {
        if (!isAlike(sample.get())) {
          throw refusal(
              "its table "
                  + root
                  + " holds "
                  + root.relativize(sample.get())
                  + ", which is of another format or partitioning");
        }
        return;
      }
    }
  }

  private void requireAlike(Path file) {
    if (!isAlike(file)) {
      throw refusal(file, "of another format or partitioning");
    }
  }

  private boolean isAlike(Path file) {
    List<String> keys = keysDownTo(target);
    keys.addAll(destination.partitions());
    return !DataFiles.hasDataName(file)
        || (keys.equals(keysDownTo(requireNonNull(file.getParent())))
            && DataFiles.format(file).equals(DataFiles.format(extension)));
  }

  private List<String> keysDownTo(Path folder) {
    List<String> keys = new ArrayList<>();
    for (int level = root.getNameCount(); level < folder.getNameCount(); level++) {
      String name = folder.getName(level).toString();
      if (PartitionNames.isPartition(name)) {
        keys.add(PartitionNames.key(name));
      }
    }
    return keys;
  }

  private WeirException refusal(Path held, String what) {
    return refusal("it holds " + target.relativize(held) + ", which is " + what);
  }

  private WeirException refusal(String why) {
    return new WeirException(
        ErrorCode.OUTPUT_EXISTS, "Cannot write " + destination.path() + ": " + why + ".");
  }

  /** Publishes the staged files, and fails only if readers will never see them. */
  void commit() throws IOException {
    if (destination.options().singleFile()) {
      commitFile();
      return;
    }
    requireLikeRestOfTable();
    List<Path> staged = Trees.files(staging.fresh());
    // A new partition needs no journal, unless it has key types to record or counts as an
    // overwrite.
    boolean standsAlone =
        root.equals(target) || (overwrite == null && destination.keys().size() == 0);
    if (target instanceof ObjectPath) {
      staging.prepare(
          staged.stream()
              .collect(
                  Collectors.toMap(
                      file -> target.resolve(staging.fresh().relativize(file)), file -> file)));
    } else if (standsAlone && !Trees.exists(target) && create(staged)) {
      return;
    }

    try (Commit commit = Commit.begin(root, staging)) {
      // The query may have run for long, and the destination have changed meanwhile.
      if (isWanted()) {
        change(commit, staged);
      }
    }
  }

  /** In a bucket the lock, or the journal of a write that failed, is enough to make a folder. */
  private boolean holdsOnlyRecords() throws IOException {
    return target instanceof ObjectPath
        && destination.mode() != Destination.Mode.APPEND
        && !destination.options().singleFile()
        && Trees.isFolder(target)
        && Trees.namesIfAny(target).stream().allMatch(name -> name.startsWith(".weir"));
  }

  private void commitObject() throws IOException {
    staging.prepare(Map.of(target, staging.fresh()));
    if (rewritten != null && !rewritten.isUnchanged()) {
      throw Destination.conflict(destination.path(), "another writer replaced it first");
    }
    try {
      if (isWanted()) {
        staging.upload(destination.mode() != Destination.Mode.OVERWRITE);
      }
    } catch (FileAlreadyExistsException e) {
      if (isWanted()) {
        throw e;
      }
    }
  }

  private void commitFile() throws IOException {
    staging.step();
    if (target instanceof ObjectPath) {
      commitObject();
      return;
    }
    if (destination.mode() == Destination.Mode.OVERWRITE) {
      staging.awaitTurn();
    }
    if (!isWanted()) {
      return;
    }
    if (Trees.exists(target)) {
      Trees.copyAccess(target, staging.fresh());
      // Versions of one size are told apart by their times, and the system's clock is coarse.
      FileTime old = Files.getLastModifiedTime(target);
      if (Files.getLastModifiedTime(staging.fresh()).toMillis() <= old.toMillis()) {
        Files.setLastModifiedTime(staging.fresh(), FileTime.fromMillis(old.toMillis() + 1));
      }
    }
    if (rewritten != null && !rewritten.isUnchanged()) {
      throw Destination.conflict(destination.path(), "another writer replaced it first");
    } else if (destination.mode() == Destination.Mode.OVERWRITE) {
      Files.move(staging.fresh(), target, ATOMIC_MOVE);
    } else if (!Trees.moveIfAbsent(staging.fresh(), target) && isWanted()) {
      throw new FileAlreadyExistsException(target.toString());
    }
    syncParent();
  }

  /** Renames a whole new folder into place, or returns false if another writer was first. */
  private boolean create(List<Path> staged) throws IOException {
    Path fresh = staging.fresh();
    Journal journal =
        Journal.NONE.after(
            overwrite != null,
            "",
            true,
            new KeyFolders(target, destination.keys(), Map.of()).typesAfter(true));
    if (destination.keys().size() > 0) {
      staging.replace(
          fresh.resolve(Journal.FILE_NAME), journal.excluding(root, List.of(), List.of()).bytes());
    }
    Buckets buckets = destination.buckets();
    if (buckets != null) {
      List<InputFile> files = InputFile.listIfAny(List.of(fresh));
      staging.replace(
          fresh.resolve(BucketRecord.FILE_NAME),
          BucketRecord.of(buckets).with(fresh, files, List.of()).bytes());
    }
    Set<Path> folders = new HashSet<>(Set.of(fresh));
    for (Path file : staged) {
      for (Path at = file.getParent(); at != null && folders.add(at); ) {
        at = at.getParent();
      }
    }
    for (Path folder : folders) {
      Trees.sync(folder);
    }
    staging.step();
    try {
      Files.move(fresh, target, ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Trees.exists(target)) {
        throw e;
      } else if (Trees.exists(fresh)) {
        return false;
      }
    }
    syncParent();
    return true;
  }

  private void syncParent() {
    Trees.tidy(
        target,
        () -> {
          staging.step();
          Trees.sync(requireNonNull(target.getParent()));
        });
  }

  private void change(Commit commit, List<Path> staged) throws IOException {
    Journal journal = commit.journal();
    boolean replacesAll = overwrite != null && destination.replacesAll();
    boolean replacesTable = replacesAll && root.equals(target);
    String name = Journal.nameIn(root, target);
    KeyFolders keys =
        new KeyFolders(
            target, destination.keys(), replacesTable ? Map.of() : journal.keyTypesIn(name));
    if (overwrite != null) {
      keys.notice(overwrite.before().folders());
    }
    List<Commit.Addition> added = new ArrayList<>();
    Set<Path> written = new HashSet<>();
    for (Path file : staged) {
      Path relative = staging.fresh().relativize(file);
      Path place = keys.place(relative, !replacesTable);
      added.add(Commit.Addition.of(file, place));
      written.add(requireNonNull(place.getParent()));
    }
    Overwrite.Removal removal = Overwrite.Removal.NONE;
    if (overwrite != null) {
      removal = overwrite.choose(journal, keys, written);
      removal.newcomers().forEach(this::requireAlike);
    }
    boolean aloneInTarget = replacesAll ? removal.newcomers().isEmpty() : !holdsDataAlike();
    boolean aloneInTable = aloneInTarget && (root.equals(target) || isOnlyPartition());
    Buckets buckets = destination.buckets();
    List<InputFile> files = added.stream().map(Commit.Addition::placed).toList();
    List<InputFile> removed = removal.files();
    Optional<BucketRecord> record =
        buckets == null
            ? Optional.empty()
            : aloneInTarget
                ? Optional.of(BucketRecord.of(buckets).with(target, files, List.of()))
                : Commit.bucketsOf(target)
                    .filter(old -> old.layout().equals(buckets))
                    .map(old -> old.with(target, files, removed));
    if (added.isEmpty()) {
      Trees.createFolders(target);
    }
    Map<String, DataType> types =
        new HashMap<>(aloneInTarget && !aloneInTable ? journal.keyTypesIn(name) : Map.of());
    types.putAll(keys.typesAfter(aloneInTarget));
    commit.apply(
        added,
        removed,
        removal.folders(),
        journal.after(overwrite != null, aloneInTable ? "" : name, aloneInTarget, types));
    commit.recordBuckets(target, record);
  }

  /** Returns whether no folder of the table leads anywhere but to the destination. */
  private boolean isOnlyPartition() throws IOException {
    for (Path at = target; !at.equals(root); at = requireNonNull(at.getParent())) {
      Path own = at;
      try (DirectoryStream<Path> others =
          Files.newDirectoryStream(
              requireNonNull(at.getParent()),
              path ->
                  !path.equals(own)
                      && PartitionNames.isPartition(path)
                      && !Staging.isStaging(path))) {
        if (others.iterator().hasNext()) {
          return false;
        }
      }
    }
    return true;
  }
}
