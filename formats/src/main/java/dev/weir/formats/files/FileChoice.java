package dev.weir.formats.files;

import static java.util.Objects.requireNonNull;

import dev.weir.core.LocalPaths;
import dev.weir.core.RemoteVolume;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The options of reading that choose among the listed files, and among their folders.
 *
 * @param base the folder under which {@code key=value} names are columns, in place of each path
 *     that was given
 */
public record FileChoice(@Nullable Path base, @Nullable String glob, boolean ignoresKeys) {
  /** Reads its options, and removes them from the others. */
  public static FileChoice takenFrom(Map<String, String> options) {
    String base = options.remove("basePath");
    String recursive = Objects.requireNonNullElse(options.remove("recursiveFileLookup"), "false");
    if (!recursive.matches("(?i)true|false")) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "`recursiveFileLookup` is true or false, not '" + recursive + "'.");
    }
    return new FileChoice(
        base == null
            ? null
            : RemoteVolume.objectAt(base)
                .<Path>map(place -> place)
                .orElseGet(() -> LocalPaths.parse(base)),
        options.remove("pathGlobFilter"),
        Boolean.parseBoolean(recursive));
  }

  public List<InputFile> apply(List<InputFile> files) {
    if (files.isEmpty() || (base == null && glob == null && !ignoresKeys)) {
      return files;
    }
    NamePattern pattern;
    try {
      pattern = new NamePattern(files.getFirst().path().getFileSystem(), glob == null ? "*" : glob);
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "`pathGlobFilter` is not a valid glob.", e);
    }
    return files.stream()
        .filter(file -> pattern.matches(String.valueOf(file.path().getFileName())))
        .map(file ->
            new InputFile(
                file.path(), file.size(), file.modified(), folders(file), null, file.origin()))
        .toList();
  }

  private List<String> folders(InputFile file) {
    if (ignoresKeys || base == null) {
      return ignoresKeys ? List.of() : file.folders();
    }
    Path root = base.toAbsolutePath().normalize();
    Path folder = requireNonNull(file.path().toAbsolutePath().normalize().getParent());
    if (!folder.startsWith(root)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, file.path() + " is not under the `basePath` " + base + ".");
    }
    return IntStream.range(root.getNameCount(), folder.getNameCount())
        .mapToObj(folder::getName)
        .filter(PartitionNames::isPartition)
        .map(Path::toString)
        .toList();
  }
}
