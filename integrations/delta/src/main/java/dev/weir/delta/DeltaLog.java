package dev.weir.delta;

import com.fasterxml.jackson.core.JacksonException;
import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Roots;
import dev.weir.formats.output.Trees;
import io.delta.kernel.CommitRange;
import io.delta.kernel.CommitRangeBuilder.CommitBoundary;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.InvalidTableException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableAlreadyExistsException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One table's log, through Kernel, whose failures it turns into Weir's. */
final class DeltaLog {
  static final String FOLDER = "_delta_log";

  final Path root;
  final LogFiles files;
  final Engine engine;

  /** Work that calls Kernel. */
  interface Work<T> {
    T run() throws IOException;
  }

  DeltaLog(Path path, Roots roots, Faults faults) {
    roots.check(path);
    root = real(path.toAbsolutePath());
    files = new LogFiles(root, roots, faults);
    engine = new LocalEngine(files, UnaryOperator.identity());
  }

  /** Kernel drops each {@code ..} with the name before it, which is wrong if that is a link. */
  static Path real(Path path) {
    try {
      return Trees.real(path);
    } catch (IOException e) {
      throw InputFile.failure(path, e);
    }
  }

  String name() {
    return files.resolvePath(LogFiles.name(root));
  }

  Optional<Snapshot> latest() {
    try {
      return Files.isDirectory(root.resolve(FOLDER))
          ? Optional.of(TableManager.loadSnapshot(name()).build(engine))
          : Optional.empty();
    } catch (TableNotFoundException _) {
      return Optional.empty();
    }
  }

  Snapshot requireLatest() {
    return latest().orElseThrow(this::missing);
  }

  private WeirException missing() {
    return new WeirException(ErrorCode.FILE_NOT_FOUND, "There is no Delta table in " + root + ".");
  }

  Snapshot at(long version) {
    return earlier(
        "version " + version,
        () -> TableManager.loadSnapshot(name()).atVersion(version).build(engine));
  }

  Snapshot at(Instant time) {
    Snapshot latest = requireLatest();
    return earlier(
        "version as of " + time,
        () ->
            time.isBefore(Instant.ofEpochMilli(latest.getTimestamp(engine)))
                ? TableManager.loadSnapshot(name())
                    .atTimestamp(time.toEpochMilli(), latest)
                    .build(engine)
                : latest);
  }

  private Snapshot earlier(String wanted, Supplier<Snapshot> loader) {
    try {
      return loader.get();
    } catch (TableNotFoundException _) {
      throw missing();
    } catch (KernelException | IllegalArgumentException e) {
      if (isUnsupported(e) || e.getCause() != null) {
        throw e;
      }
      throw new WeirException(
          e instanceof InvalidTableException
              ? ErrorCode.MALFORMED_FILE
              : ErrorCode.INVALID_ARGUMENT,
          "The Delta table " + root + " has no " + wanted + ": " + e.getMessage(),
          e);
    }
  }

  /** Returns the file that an action names. */
  Path file(String uri) {
    return files.resolve(root, URI.create(uri));
  }

  /** Returns the commits that the log still has, the first first. */
  List<FileStatus> commits() throws IOException {
    return files
        .listFrom(LogFiles.name(root.resolve(FOLDER).resolve("0")))
        .toInMemoryList()
        .stream()
        .filter(file -> FileNames.isCommitFile(file.getPath()))
        .toList();
  }

  /**
   * Shows the actions of some kinds that the versions from one to another have, each as a row with
   * a field for every kind.
   */
  void forEachAction(long first, long last, Set<DeltaAction> kinds, Consumer<Row> taker)
      throws IOException {
    CommitRange range =
        TableManager.loadCommitRange(name(), CommitBoundary.atVersion(first))
            .withEndBoundary(CommitBoundary.atVersion(last))
            .build(engine);
    try (CloseableIterator<Row> rows =
        range.getActions(engine, kinds).flatMap(ColumnarBatch::getRows)) {
      rows.forEachRemaining(taker);
    }
  }

  /** Returns an action of a kind, if the row is one. */
  static Optional<Row> action(Row row, DeltaAction kind) {
    int field = row.getSchema().indexOf(kind.colName);
    return row.isNullAt(field) ? Optional.empty() : Optional.of(row.getStruct(field));
  }

  /** Shows each file of a version. An action holds on to a whole batch of the log. */
  void forEachFile(Snapshot snapshot, Consumer<AddFile> taker) throws IOException {
    try (CloseableIterator<Row> rows =
        Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine, true))) {
      rows.forEachRemaining(
          row -> taker.accept(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
    }
  }

  <T> T translating(Work<T> work) {
    try {
      return work.run();
    } catch (IllegalFormatException e) {
      // Kernel formats its message of a failed commit twice, which fails if the table's path has a
      // percent sign.
      throw translate(files.lastFailure().orElse(e));
    } catch (IOException | RuntimeException e) {
      throw files.undecided().orElseGet(() -> translate(e));
    }
  }

  static boolean isUnsupported(Throwable failure) {
    return failure instanceof UnsupportedTableFeatureException
        || failure instanceof UnsupportedProtocolVersionException
        || failure instanceof UnsupportedOperationException
        // Kernel has no exception of its own for a column of the type `void`.
        || (failure instanceof KernelException
            && String.valueOf(failure.getMessage()).contains("unsupported Delta data type"));
  }

  private WeirException translate(Exception failure) {
    boolean conflict = false;
    Throwable cause = failure;
    for (Throwable next = failure; next != null; next = next.getCause()) {
      cause = next;
      if (cause instanceof WeirException own) {
        return own;
      } else if (isUnsupported(cause)) {
        return new WeirException(
            ErrorCode.UNSUPPORTED,
            "The Delta table " + root + " is refused. " + cause.getMessage(),
            failure);
      }
      conflict |=
          cause instanceof ConcurrentWriteException
              || cause instanceof TableAlreadyExistsException
              || cause instanceof java.nio.file.FileAlreadyExistsException;
    }
    if (Thread.currentThread().isInterrupted()) {
      return new WeirException(
          ErrorCode.CANCELLED, "Interrupted while using the Delta table " + root + ".", failure);
    } else if (conflict) {
      return conflict(failure);
    }
    boolean unreadable =
        cause instanceof IOException
            && !(cause instanceof JacksonException || cause instanceof java.io.EOFException);
    return new WeirException(
        unreadable ? ErrorCode.IO_FAILED : ErrorCode.MALFORMED_FILE,
        (unreadable ? "Cannot use the Delta table %s: %s" : "The Delta table %s is damaged: %s")
            .formatted(root, Objects.requireNonNullElse(cause.getMessage(), cause.toString())),
        failure);
  }

  private WeirException conflict(Exception cause) {
    return new WeirException(
        ErrorCode.WRITE_CONFLICT,
        "Another writer changed the Delta table "
            + root
            + " first, so nothing was written. Read it and try again.",
        cause);
  }
}
