package dev.weir.formats.parquet;

import dev.weir.core.Planning;
import dev.weir.errors.WeirException;
import dev.weir.formats.FileScan;
import dev.weir.formats.OpenContext;
import dev.weir.formats.parquet.BoundsCondition.Pruning;
import dev.weir.tables.ColumnSample;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statistics of those of a Parquet table's columns that have been sampled. Thread-safe. */
final class SampledColumns {
  /** A sample comes from this many morsels, from the first to the last. */
  private static final int MORSELS = 4;

  /** A sample's reader takes as little memory as one of this many would. */
  private static final int SHARING_READERS = 64;

  private final List<ParquetFile> files;
  private final long rows;
  private final OpenContext context;
  private final Map<String, ColumnStatistics> sampled = new ConcurrentHashMap<>();

  SampledColumns(List<ParquetFile> files, long rows, OpenContext context) {
    this.files = files;
    this.rows = rows;
    this.context = context;
  }

  @Nullable ColumnStatistics get(StructField column) {
    return sampled.get(column.name());
  }

  /** Takes what the footers say of the column. */
  void sample(StructField column, ColumnStatistics known) {
    if (sampled.containsKey(column.name()) || !ColumnSample.takes(column.dataType())) {
      return;
    }
    List<ParquetFile.Morsel> morsels =
        spaced(spaced(files).stream().flatMap(file -> file.morsels(rows)).toList());
    StructType schema = new StructType(List.of(column));
    FileScan<ParquetFile.Morsel> scan =
        new FileScan<>(
            morsels,
            workspace ->
                new RowGroupReader(
                    schema, Pruning.of(schema, List.of()), workspace, SHARING_READERS));
    if (!morsels.isEmpty() && morsels.getFirst().input().isObject()) {
      scan.readingAhead(
          workspace -> new GroupExtents(schema, Pruning.of(schema, List.of()), workspace));
    }
    try {
      ColumnSample sample =
          context.withWorkspace(
              "Sampling a column",
              workspace -> {
                try (scan;
                    BatchReader reader = scan.open(workspace)) {
                  return ColumnSample.of(
                      reader,
                      morsels.stream().mapToLong(ParquetFile.Morsel::rows).sum(),
                      workspace.cancellation());
                }
              });
      sampled.put(column.name(), sample.addTo(known, rows));
    } catch (WeirException _) {
      // A damaged file or a lack of memory is for the query to report, if it meets them too.
      Planning.cancellation().check();
    }
  }

  private static <T> List<T> spaced(List<T> all) {
    return all.size() <= MORSELS
        ? all
        : IntStream.range(0, MORSELS)
            .mapToObj(at -> all.get((int) ((all.size() - 1L) * at / (MORSELS - 1))))
            .toList();
  }
}
