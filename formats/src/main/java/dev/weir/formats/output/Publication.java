package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.PartitionNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides whether a write may touch what is at its destination, and what of that stays. */
record Publication(Destination destination, String extension, Staging staging) {
  private static final Pattern DATA = Pattern.compile("(?i).*\\.(parquet|csv|json)l?(\\.gz)?");
  private static final Pattern MARKER =
      Pattern.compile("_SUCCESS|_(common_)?metadata|\\..*\\.crc|\\.DS_Store");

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
      if (keepsOthers() && isData(path) && !isLikeOurs(target.relativize(path))) {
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
        : isData(path) || MARKER.matcher(name).matches();
  }

  private static boolean isData(Path path) {
    return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        && DATA.matcher(path.getFileName().toString()).matches();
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
        && kind(relative.getFileName().toString()).equalsIgnoreCase(kind(extension));
  }

  private static String kind(String name) {
    return DATA.matcher(name).replaceFirst("$1");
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
    if (Trees.exists(target)) {
      List<Path> written = contents(staging.fresh());
      if (destination.mode() == Destination.Mode.APPEND && written.size() == 1) {
        staging.move(written.getFirst(), target.resolve(written.getFirst().getFileName()));
        return;
      }
      if (keepsOthers()) {
        linkWhatStays();
      }
      Trees.copyPermissions(target, staging.fresh());
    }
    staging.publish(exchange);
  }

  /** Hard links let the new folder be whole before it is seen, with no data copied. */
  private void linkWhatStays() throws IOException {
    Set<Path> replaced = new HashSet<>();
    if (destination.mode() == Destination.Mode.OVERWRITE) {
      contents(staging.fresh()).stream()
          .filter(Publication::isData)
          .forEach(file -> replaced.add(requireNonNull(file.getParent())));
    }
    for (Path old : contents(staging.target())) {
      Path kept = staging.fresh().resolve(staging.target().relativize(old));
      if (Trees.isFolder(old)) {
        Trees.copyPermissions(old, Files.createDirectories(kept));
      } else if (!replaced.contains(kept.getParent())) {
        staging.step();
        Files.createLink(kept, old);
      }
    }
  }
}
