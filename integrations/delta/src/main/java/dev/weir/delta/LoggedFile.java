package dev.weir.delta;

import dev.weir.formats.files.InputFile;
import dev.weir.formats.parquet.ListedFile;
import dev.weir.formats.parquet.ValueRange;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import io.delta.kernel.internal.deletionvectors.RoaringBitmapArray;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A data file of one version of a table. */
final class LoggedFile implements ListedFile {
  /** For a file whose rows the log does not count. */
  private static final int BYTES_A_ROW = 32;

  /** Up to this many deleted rows are listed, in 8 bytes of heap each, which is the faster way. */
  private static final long MOST_LISTED = 1 << 20;

  private final DeltaLog log;
  private final InputFile input;
  private final FileStatistics statistics;
  private final @Nullable String statisticsJson;
  private final @Nullable DeletionVectorDescriptor deleted;
  private final int number;
  private final OptionalLong exactRows;
  private volatile boolean scanned;

  LoggedFile(
      DeltaLog log,
      int number,
      InputFile input,
      FileStatistics statistics,
      @Nullable String statisticsJson,
      @Nullable DeletionVectorDescriptor deleted) {
    this.log = log;
    this.input = input;
    this.statistics = statistics;
    this.statisticsJson = statisticsJson;
    this.deleted = deleted;
    this.number = number;
    exactRows =
        Optional.ofNullable(statisticsJson)
            .flatMap(json -> FileStatistics.parse(json, new io.delta.kernel.types.StructType()))
            .stream()
            .mapToLong(
                known -> known.getNumRecords() - (deleted == null ? 0 : deleted.getCardinality()))
            .findAny();
  }

  @Override
  public InputFile input() {
    return input;
  }

  @Override
  public long estimatedRows() {
    return Math.clamp(exactRows.orElse(input.size() / BYTES_A_ROW), 1, 1L << ROW_BITS);
  }

  /** Returns how many rows it has that are not deleted, if the log says. */
  OptionalLong exactRows() {
    return exactRows;
  }

  boolean hasDeletions() {
    return deleted != null;
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public void noteScan() {
    scanned = true;
  }

  /** Returns the file with no row whose id is among some in order. */
  ListedFile without(long[] ids) {
    return ids.length == 0
        ? this
        : new Remainder(this, Deletions.listed(ids, (long) number << ROW_BITS));
  }

  private record Remainder(LoggedFile file, Deletions omitted) implements ListedFile {
    @Override
    public InputFile input() {
      return file.input;
    }

    @Override
    public int number() {
      return file.number;
    }

    @Override
    public void noteScan() {
      file.noteScan();
    }

    @Override
    public long estimatedRows() {
      return file.estimatedRows();
    }

    @Override
    public List<ValueRange> ranges(List<String> columns) {
      return file.ranges(columns);
    }

    @Override
    public Optional<Deletions> deletions() {
      return Optional.of(file.deletions().map(own -> own.and(omitted)).orElse(omitted));
    }
  }

  /** Returns whether any scan could not rule it out. */
  boolean wasScanned() {
    return scanned;
  }

  @Override
  public List<ValueRange> ranges(List<String> columns) {
    return statistics.ranges(statisticsJson, columns);
  }

  @Override
  public Optional<Deletions> deletions() {
    return Optional.ofNullable(deleted).map(vector -> log.translating(() -> load(vector)));
  }

  private Deletions load(DeletionVectorDescriptor vector) throws IOException {
    // Kernel would take this much of the heap before it looked.
    if (vector.isOnDisk()
        && vector.getSizeInBytes()
            > log.files.getFileStatus(vector.getAbsolutePath(log.name())).getSize()) {
      throw new IllegalStateException("the deletion vector of " + input.path() + " is cut short");
    }
    RoaringBitmapArray bitmap =
        new DeletionVectorStoredBitmap(vector, Optional.of(log.name()))
            .load(log.engine.getFileSystemClient());
    if (vector.getCardinality() > MOST_LISTED) {
      return (from, end) -> {
        long row = from;
        while (row < end && !bitmap.contains(row)) {
          row++;
        }
        return row;
      };
    }
    return Deletions.listed(bitmap.toArray(), 0);
  }
}
