package dev.weir.formats.output;

import dev.weir.core.Sizes;
import dev.weir.formats.Options;
import java.io.Serializable;
import java.util.List;

/**
 * The options of writing that every format has.
 *
 * @param singleFile whether the path is the one file to write, and not a folder
 * @param replacesAll whether an overwrite also removes the partitions that it does not write
 */
public record WriteOptions(
    long targetFileSize,
    long maxRecordsPerFile,
    long maxFolders,
    boolean singleFile,
    boolean replacesAll,
    Cut cut)
    implements Serializable {
  /** What decides where one file ends and the next starts. */
  public enum Cut {
    USUAL_SIZE,
    GIVEN_SIZE,
    /** Each partition of the rows has a file, and its number ends each row. */
    PARTITION
  }

  public WriteOptions forEachPartition() {
    return new WriteOptions(
        Long.MAX_VALUE, maxRecordsPerFile, maxFolders, false, replacesAll, Cut.PARTITION);
  }

  public static final List<String> NAMES =
      List.of(
          "targetFileSize",
          "maxRecordsPerFile",
          "maxFolders",
          "singleFile",
          "partitionOverwriteMode");

  public static WriteOptions of(Options options) {
    long size =
        options.find("targetFileSize", "a size such as 128m", Sizes::parse).orElse(128 * Sizes.MIB);
    if (size < 64 * Sizes.KIB) {
      throw options.invalid("targetFileSize", "64k or more");
    }
    boolean single = options.flag("singleFile").orElse(false);
    long rows = count(options, "maxRecordsPerFile", 0);
    if (single && rows > 0) {
      throw options.invalid("maxRecordsPerFile", "0 with `singleFile`");
    }
    return new WriteOptions(
        single ? Long.MAX_VALUE : size,
        rows == 0 ? Long.MAX_VALUE : rows,
        count(options, "maxFolders", 10_000),
        single,
        options.oneOf("partitionOverwriteMode", "dynamic", "static").orElse("").equals("static"),
        single || options.text("targetFileSize").isPresent() ? Cut.GIVEN_SIZE : Cut.USUAL_SIZE);
  }

  private static long count(Options options, String name, long initial) {
    return Math.max(
        0,
        options.find(name, "a whole number", text -> Long.parseLong(text.strip())).orElse(initial));
  }
}
