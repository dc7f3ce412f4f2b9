package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.FileScan;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.ScanSummary;
import java.util.Optional;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Reads the ranges of row groups from footers that are in memory, for one thread. */
final class GroupRanges implements FileScan.Ranges<ParquetFile.Morsel> {
  private final StructType schema;
  private final Vector[] bounds;

  GroupRanges(StructType schema, Workspace workspace) {
    this.schema = schema;
    bounds =
        schema.fields().stream()
            .map(field -> new Vector(field.dataType(), workspace))
            .toArray(Vector[]::new);
  }

  @Override
  public Optional<ScanSummary.Range> of(ParquetFile.Morsel morsel, int column, boolean exact) {
    Footer.Column stored = stored(morsel, column);
    Vector bound = bounds[column];
    if (stored == null || !stored.ordered() || !Storage.of(bound.type()).fitsLong()) {
      return Optional.empty();
    }
    Statistics statistics = statistics(morsel, stored);
    if (statistics == null
        || (exact && !(statistics.isIs_min_value_exact() && statistics.isIs_max_value_exact()))) {
      return Optional.empty();
    }
    long value = bound.start(1);
    if (!Bounds.loadBound(stored.format(), statistics, BoundsCondition.LEAST, bound)) {
      return Optional.empty();
    }
    long least = Raw.get(value, bound.width());
    return Bounds.loadBound(stored.format(), statistics, BoundsCondition.GREATEST, bound)
        ? Optional.of(new ScanSummary.Range(least, Raw.get(value, bound.width())))
        : Optional.empty();
  }

  @Override
  public boolean mayHaveNull(ParquetFile.Morsel morsel, int column) {
    Footer.Column stored = stored(morsel, column);
    if (stored == null) {
      return true;
    }
    Statistics statistics = statistics(morsel, stored);
    return statistics == null || !statistics.isSetNull_count() || statistics.getNull_count() != 0;
  }

  private Footer.@Nullable Column stored(ParquetFile.Morsel morsel, int column) {
    Footer footer = morsel.file().kept();
    return footer == null ? null : footer.flat(schema.field(column).name());
  }

  private static @Nullable Statistics statistics(ParquetFile.Morsel morsel, Footer.Column stored) {
    return stored
        .chunk(requireNonNull(morsel.file().kept()).rowGroups().get(morsel.rowGroup()))
        .getStatistics();
  }
}
