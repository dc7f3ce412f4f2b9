package dev.weir.formats.parquet;

import dev.weir.formats.FileScan;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.ScanSummary;
import java.util.Optional;
import org.apache.parquet.format.Statistics;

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
    Footer footer = morsel.file().kept();
    Footer.Column stored = footer == null ? null : footer.flat(schema.field(column).name());
    Vector bound = bounds[column];
    if (footer == null
        || stored == null
        || !stored.ordered()
        || !Storage.of(bound.type()).fitsLong()) {
      return Optional.empty();
    }
    Statistics statistics = stored.chunk(footer.rowGroups().get(morsel.rowGroup())).getStatistics();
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
}
