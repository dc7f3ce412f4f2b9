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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
        buckets = linkWhatStays(written) && !alike ? null : buckets;
      }
    }
    staging.publish(exchange, buckets);
  }

  /** Returns whether any data file stays. */
  private boolean linkWhatStays(List<Path> written) throws IOException {
    Set<Path> replaced = new HashSet<>();
    if (destination.mode() == Destination.Mode.OVERWRITE) {
      written.stream()
          .filter(DataFiles::isData)
          .forEach(file ->
              replaced.add(
                  staging
                      .target()
                      .resolve(staging.fresh().relativize(requireNonNull(file.getParent())))));
    }
    return staging.keep(old -> !replaced.contains(old.getParent())).stream()
        .anyMatch(kept -> !DataFiles.isMarker(kept));
  }
}
