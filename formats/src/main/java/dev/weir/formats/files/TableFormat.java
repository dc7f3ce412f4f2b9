package dev.weir.formats.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.Requests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of other systems, in which a log says which files count. Their folders also hold
 * deleted and uncommitted rows, so Weir never reads or changes them as plain files.
 */
public enum TableFormat {
  DELTA(
      "_delta_log", "a Delta table", "Use the format `delta`, which the artifact weir-delta adds"),
  ICEBERG("metadata", "an Iceberg table", "Use an engine that follows its metadata"),
  HUDI(".hoodie", "a Hudi table", "Use an engine that follows its timeline"),
  STREAMING_SINK("_spark_metadata", "a Spark streaming sink", "Use Spark, which follows its log");

  private static final Pattern ICEBERG_FILE =
      Pattern.compile("(v\\d+|\\d+-.+)(\\.gz)?\\.metadata\\.json(\\.gz)?|version-hint\\.text");
  private static final List<TableFormat> ALL = List.of(values());

  private static final Set<String> LOGS =
      ALL.stream().map(kind -> kind.log).collect(Collectors.toUnmodifiableSet());

  private final String log;
  private final String title;
  private final String advice;

  TableFormat(String log, String title, String advice) {
    this.log = log;
    this.title = title;
    this.advice = advice;
  }

  static boolean isLogName(String name) {
    return LOGS.contains(name);
  }

  /** Fails if a path is the log of a table. Other names cost no call to the file system. */
  public static void refuseLog(Path path) throws IOException {
    String name = String.valueOf(path.getFileName());
    for (TableFormat kind : ALL) {
      if (kind.log.equals(name) && kind.isLog(path)) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "%s is %s, whose log says which of its files count, so they are not plain files. %s."
                .formatted(path.toAbsolutePath().getParent(), kind.title, kind.advice));
      }
    }
  }

  private boolean isLog(Path path) throws IOException {
    if (!(path instanceof ObjectPath object ? object.hasKeysBelow() : Files.isDirectory(path))) {
      return false;
    }
    return this != ICEBERG
        || (Files.isReadable(path)
            && InputFile.names(path).stream().anyMatch(ICEBERG_FILE.asMatchPredicate()));
  }

  /** Fails if a folder is a table. */
  public static void refuseAt(Path folder) throws IOException {
    refuseAt(List.of(folder));
  }

  /** Fails if any of some folders is a table. */
  public static void refuseAt(List<Path> folders) throws IOException {
    List<Path> logs =
        folders.stream()
            .flatMap(folder ->
                ALL.stream()
                    .filter(kind ->
                        !(folder instanceof ObjectPath listed && listed.isKnownToLack(kind.log)))
                    .map(kind -> folder.resolve(kind.log)))
            .toList();
    if (!logs.isEmpty() && logs.getFirst() instanceof ObjectPath) {
      Requests.forEach(logs.size(), at -> refuseLog(logs.get(at)));
      return;
    }
    for (Path log : logs) {
      refuseLog(log);
    }
  }

  /** Fails if a folder is a table of any other kind than this. */
  public void refuseOthersAt(Path folder) throws IOException {
    for (TableFormat kind : ALL) {
      if (kind != this) {
        refuseLog(folder.resolve(kind.log));
      }
    }
  }

  /** Fails if a real folder, which need not exist, is a table or lies anywhere in one. */
  public static void refuseAround(@Nullable Path folder) throws IOException {
    refuseAt(Stream.iterate(folder, Objects::nonNull, Path::getParent).toList());
  }

  /**
   * Is like {@link #refuseAround}, but lets a table's hidden folders, such as its log, be read.
   *
   * @param passed the folders that need no second look, to which it adds
   */
  static void refuseDataAround(Path folder, Set<Path> passed, Roots roots) throws IOException {
    List<Path> around = new ArrayList<>();
    for (Path at = folder; at != null && passed.add(at); at = at.getParent()) {
      for (String name : LOGS) {
        // Following a link first would tell a tenant what kind of thing it leads to.
        if (roots.limits()
            && !(at instanceof ObjectPath)
            && Files.isSymbolicLink(at.resolve(name))
            && roots.allow(at)) {
          roots.check(at.resolve(name));
        }
      }
      around.add(at);
      if (InputFile.isHidden(String.valueOf(at.getFileName()))) {
        break;
      }
    }
    refuseAt(around);
  }
}
