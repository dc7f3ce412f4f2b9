package dev.weir.delta;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.objects.ObjectPath;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the files in a table's folder that no version has needed for some time. */
final class Vacuum {
  private final DeltaLog log;
  private final Snapshot latest;

  /** What was written or removed since this time, in milliseconds, stays. */
  private final long horizon;

  private final Set<Path> needed = new HashSet<>();
  private final Map<Path, Path> realFolders = new HashMap<>();

  /** Takes null for the table's own retention. */
  Vacuum(DeltaLog log, @Nullable Duration retention) {
    this.log = log;
    long now = System.currentTimeMillis();
    latest = log.requireLatest();
    Transactions.requireKnown(latest.getProtocol());
    Duration least =
        Duration.ofMillis(
            TableConfig.TOMBSTONE_RETENTION.fromMetadata(latest.getTableProperties()));
    if (retention != null && retention.compareTo(least) < 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "VACUUM of %s must retain %d hours or more, or it could delete files that a query or a write is using. To allow less, lower the table's property `delta.deletedFileRetentionDuration`."
              .formatted(log.root, least.plusHours(1).minusMillis(1).toHours()));
    }
    horizon = now - Objects.requireNonNullElse(retention, least).toMillis();
  }

  List<Path> unneeded() throws IOException {
    log.forEachFile(latest, add -> keep(add.getPath(), add.getDeletionVector()));
    try (CloseableIterator<Row> actions =
        Utils.intoRows(latest.getCreateCheckpointIterator(log.engine))) {
      actions.forEachRemaining(this::keepIfJustRemoved);
    }
    // A checkpoint forgets what was removed before the table's own retention, which may be shorter
    // than this one.
    OptionalLong first =
        log.commits().stream()
            .filter(commit -> commit.getModificationTime() >= horizon)
            .mapToLong(commit -> FileNames.deltaVersion(commit.getPath()))
            .min();
    if (first.isPresent() && first.getAsLong() <= latest.getVersion()) {
      log.forEachAction(
          first.getAsLong(),
          latest.getVersion(),
          Set.of(DeltaAction.REMOVE),
          this::keepIfJustRemoved);
    }
    return walk();
  }

  private void keepIfJustRemoved(Row action) {
    DeltaLog.action(action, DeltaAction.REMOVE)
        .map(RemoveFile::new)
        .filter(removed -> removed.getDeletionTimestamp().orElse(Long.MAX_VALUE) >= horizon)
        .ifPresent(removed -> keep(removed.getPath(), removed.getDeletionVector()));
  }

  private void keep(String name, Optional<DeletionVectorDescriptor> deletions) {
    keep(log.file(name));
    deletions
        .filter(DeletionVectorDescriptor::isOnDisk)
        .ifPresent(vector -> keep(log.files.path(vector.getAbsolutePath(log.name()))));
  }

  /** A log may name a file by way of links, which the walk does not follow. */
  private void keep(Path file) {
    Path place =
        realFolders
            .computeIfAbsent(requireNonNull(file.getParent()), DeltaLog::real)
            .resolve(file.getFileName());
    needed.add(place);
    if (!(place instanceof ObjectPath) && Files.isSymbolicLink(place)) {
      needed.add(DeltaLog.real(place));
    }
  }

  private List<Path> walk() throws IOException {
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        log.root instanceof ObjectPath objects ? objects.listed() : log.root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean isOwn = folder.equals(log.root) || !(isHidden(folder) || hasLog(folder));
            return isOwn ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            Planning.step();
            if (attributes.isRegularFile()
                && !isHidden(file)
                && attributes.lastModifiedTime().toMillis() < horizon
                && !needed.contains(file)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            if (failure instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw failure;
          }
        });
    found.sort(Comparator.naturalOrder());
    return found;
  }

  private static boolean isHidden(Path path) {
    return InputFile.isHidden(path.getFileName().toString());
  }

  private static boolean hasLog(Path folder) {
    return !(folder instanceof ObjectPath listed && listed.isKnownToLack(DeltaLog.FOLDER))
        && Files.isDirectory(folder.resolve(DeltaLog.FOLDER));
  }
}
