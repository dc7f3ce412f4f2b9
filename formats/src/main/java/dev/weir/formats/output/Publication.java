package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Buckets;
import dev.weir.formats.InputFile;
import dev.weir.formats.PartitionNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether a write may touch what is at its destination, and what of that stays. */
record Publication(Destination destination, String extension, Staging staging) {

  /** Returns false if there is nothing to do, and fails if the write is not allowed. */
  boolean isWanted() throws IOException {
    Path target = staging.target();
    if (!Trees.exists(target)) {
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
    for (Path path : contents(target)) {
      if (destination.mode() == Destination.Mode.OVERWRITE && !isReplaceable(path)) {
        throw refusal(
            "it holds "
                + target.relativize(path)
                + ", which is not a data file or a key=value folder");
      }
      if (keepsOthers() && DataFiles.isData(path) && !isLikeOurs(target.relativize(path))) {
        throw refusal(
            "it holds " + target.relativize(path) + ", which is of another format or partitioning");
      }
    }
    return true;
  }

  private static List<Path> contents(Path root) throws IOException {
    return Trees.list(root).stream().skip(1).toList();
  }

  private boolean keepsOthers() {
    return destination.mode() == Destination.Mode.APPEND
        || (!destination.partitions().isEmpty() && !destination.options().replacesAll());
  }

  private static boolean isReplaceable(Path path) {
    String name = path.getFileName().toString();
    return Trees.isFolder(path)
        ? PartitionNames.isPartition(name)
        : DataFiles.isData(path) || DataFiles.isMarker(path);
  }

  private boolean isLikeOurs(Path relative) {
    List<String> keys = new ArrayList<>();
    for (int level = 0; level < relative.getNameCount() - 1; level++) {
      String name = relative.getName(level).toString();
      if (PartitionNames.isPartition(name)) {
        keys.add(PartitionNames.key(name));
      }
    }
    return keys.equals(destination.partitions())
        && DataFiles.format(relative.getFileName().toString()).equals(DataFiles.format(extension));
  }

  private WeirException refusal(String why) {
    return new WeirException(
        ErrorCode.OUTPUT_EXISTS, "Cannot write " + destination.path() + ": " + why + ".");
  }

  /** Publishes the staged files, together with whatever stays, in one step. */
  void commit(Exchange exchange) throws IOException {
    // The query may have run for long, and the destination have changed meanwhile.
    if (!isWanted()) {
      return;
    }
    Path target = staging.target();
    Buckets buckets = destination.buckets();
    if (Trees.exists(target)) {
      List<Path> written = contents(staging.fresh());
      if (destination.mode() == Destination.Mode.APPEND && written.size() == 1 && buckets == null) {
        staging.move(written.getFirst(), target.resolve(written.getFirst().getFileName()));
        return;
      }
      if (keepsOthers()) {
        boolean alike =
            Buckets.read(target, InputFile.listIfAny(List.of(target)))
                .equals(Optional.ofNullable(buckets));
        if (!staging.isLocal()) {
          moveIn(written, alike ? buckets : null);
          return;
        }
        buckets = linkWhatStays(written) && !alike ? null : buckets;
      }
    }
    staging.publish(exchange, buckets);
  }

  /**
   * With no links, files go in one at a time, and those that they replace go only afterwards: a
   * failure on the way can leave both, and never neither.
   */
  private void moveIn(List<Path> written, @Nullable Buckets buckets) throws IOException {
    Path target = staging.target();
    Set<Path> replaced = replacedFolders(written);
    List<Path> old =
        contents(target).stream()
            .filter(path -> replaced.contains(path.getParent()) && !Trees.isFolder(path))
            .toList();
    for (Path path : written) {
      Path place = target.resolve(staging.fresh().relativize(path));
      if (Trees.isFolder(path)) {
        Files.createDirectories(place);
      } else {
        staging.move(path, place);
      }
    }
    for (Path path : old) {
      Files.deleteIfExists(path);
    }
    Files.deleteIfExists(target.resolve(Buckets.FILE_NAME));
    Staging.record(target, buckets);
  }

  private Set<Path> replacedFolders(List<Path> written) {
    return destination.mode() != Destination.Mode.OVERWRITE
        ? Set.of()
        : written.stream()
            .filter(DataFiles::isData)
            .map(file ->
                staging
                    .target()
                    .resolve(staging.fresh().relativize(requireNonNull(file.getParent()))))
            .collect(Collectors.toSet());
  }

  /** Returns whether any data file stays. */
  private boolean linkWhatStays(List<Path> written) throws IOException {
    Set<Path> replaced = replacedFolders(written);
    return staging.keep(old -> !replaced.contains(old.getParent())).stream()
        .anyMatch(kept -> !DataFiles.isMarker(kept));
  }
}
