package dev.weir.formats.output;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;

/**
 * Where rows go, and what becomes of what is there.
 *
 * @param partitions the columns that name nested folders
 */
public record Destination(Path path, Mode mode, List<String> partitions, WriteOptions options) {
  /** What to do if the path exists. */
  public enum Mode {
    ERROR,
    IGNORE,
    APPEND,
    OVERWRITE
  }

  public Destination {
    if (options.singleFile() && (mode == Mode.APPEND || !partitions.isEmpty())) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A single file cannot be appended to or partitioned.");
    }
  }

  static WeirException failure(Path path, Exception cause) {
    String why =
        switch (cause) {
          case AccessDeniedException denied -> "permission denied for " + denied.getFile();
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
