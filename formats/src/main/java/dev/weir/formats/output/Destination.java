package dev.weir.formats.output;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Buckets;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where rows go, and what becomes of what is there.
 *
 * @param keys the columns that name nested folders
 * @param sortsWithin whether the rows of each folder or bucket have an order to keep
 */
public record Destination(
    Path path,
    Mode mode,
    StructType keys,
    @Nullable Buckets buckets,
    boolean sortsWithin,
    WriteOptions options)
    implements Serializable {
  /** What to do if the path exists. */
  public enum Mode {
    ERROR,
    IGNORE,
    APPEND,
    OVERWRITE
  }

  public Destination {
    if (options.singleFile() && (mode == Mode.APPEND || keys.size() > 0 || buckets != null)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "A single file cannot be appended to, partitioned or bucketed.");
    }
  }

  /** Returns whether a row's values choose its file. */
  boolean isDivided() {
    return keys.size() > 0 || buckets != null;
  }

  List<String> partitions() {
    return List.of(keys.fieldNames());
  }

  /** Returns whether an overwrite replaces every folder, and not only those that get rows. */
  boolean replacesAll() {
    return keys.size() == 0 || options.replacesAll();
  }

  static WeirException conflict(Path path, String why) {
    return new WeirException(
        ErrorCode.WRITE_CONFLICT,
        "Nothing was written to " + path + ": " + why + ". Read it and try again.");
  }

  public static WeirException failure(Path path, Exception cause) {
    String why =
        switch (cause) {
          case AccessDeniedException denied ->
              Objects.requireNonNullElse(denied.getReason(), "permission denied")
                  + (denied.getFile() == null ? "" : " for " + denied.getFile());
          case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
          default -> String.valueOf(cause.getMessage());
        };
    boolean interrupted = cause instanceof java.nio.channels.ClosedByInterruptException;
    return new WeirException(
        interrupted ? ErrorCode.CANCELLED : ErrorCode.IO_FAILED,
        "Cannot write " + path + ": " + (interrupted ? "the thread was interrupted" : why) + ".",
        cause);
  }
}
