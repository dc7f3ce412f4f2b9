package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.formats.objects.Prefetch;
import dev.weir.formats.parquet.BoundsCondition.Pruning;
import dev.weir.formats.parquet.pages.PageReader;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Tells one thread which bytes a scan will read of a row group. */
final class GroupExtents implements Function<ParquetFile.Morsel, List<Prefetch.Extent>> {
  /** The reader of a page's header looks this far ahead. */
  private static final int OVERSHOOT = 256;

  private final StructType schema;
  private final Pruning pruning;
  private final Bounds bounds;

  GroupExtents(StructType schema, Pruning pruning, Workspace workspace) {
    this.schema = schema;
    this.pruning = pruning;
    bounds = new Bounds(pruning.columns(), pruning.mayPass(), new EvaluationContext(workspace));
  }

  @Override
  public List<Prefetch.Extent> apply(ParquetFile.Morsel morsel) {
    Footer footer = morsel.file().kept();
    RowGroup group = footer == null ? null : footer.rowGroups().get(morsel.rowGroup());
    if (footer == null
        || group == null
        || RowGroupReader.rulesOut(bounds, pruning, footer, group)) {
      return List.of();
    }
    long size = morsel.input().size();
    return schema.fields().stream()
        .flatMap(field ->
            Stream.ofNullable(footer.column(field.name()))
                .flatMap(node -> node.shaped(field.dataType()).leaves()))
        .map(leaf -> {
          ColumnMetaData chunk = requireNonNull(leaf.leaf()).chunk(group);
          long start = Math.clamp(PageReader.start(chunk), 0, size);
          return new Prefetch.Extent(
              start,
              Math.min(
                  size, start + Math.clamp(chunk.getTotal_compressed_size(), 0, size) + OVERSHOOT));
        })
        .toList();
  }
}
