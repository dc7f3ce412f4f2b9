package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.expressions.function.Casts;
import dev.weir.formats.MorselReader;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.BoundsCondition.Pruning;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.pages.ChunkReader;
import dev.weir.formats.parquet.pages.ColumnReader;
import dev.weir.formats.parquet.pages.DataPage;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * One driver's reader of row groups. It passes over the groups and pages that its filters rule out,
 * decodes a file's own types, and casts to the table's.
 */
final class RowGroupReader implements MorselReader<ParquetFile.Morsel> {
  /** All of a scan's drivers together may use this part of its memory to go faster. */
  private static final int SPARE_PART = 8;

  private final Cancellation cancellation;
  private final StructType schema;
  private final Pruning pruning;
  private final int[] filtered;

  /** The indexes of the pages of the filtered columns in this row group. */
  private final Map<Integer, PageIndex> indexes = new HashMap<>();

  private final EvaluationContext evaluation;
  private final PageContext pages;
  private final Bounds bounds;
  private final Map<StoredColumn, ChunkReader> readers = new HashMap<>();
  private final Map<List<Expression>, Projection> projections = new HashMap<>();

  /** The scan's columns that the file has. */
  private final List<Active> active = new ArrayList<>();

  private final Decoded decoded = new Decoded();
  private @Nullable Projection projection;
  private @Nullable OpenFile file;
  private @Nullable Footer footer;
  private Batch output = Batch.EMPTY;
  private int rowGroup;
  private long row;
  private long endRow;

  /** The rows before this one lie in pages that the filters did not rule out. */
  private long clearedTo;

  private record StoredColumn(int column, DataType type) {}

  private record Active(int place, Node node, ChunkReader reader) {}

  RowGroupReader(StructType schema, Pruning pruning, Workspace workspace, int threads) {
    cancellation = workspace.cancellation();
    long spareBytes = workspace.reservation().budget().cap() / SPARE_PART / threads;
    this.schema = schema;
    this.pruning = pruning;
    filtered = pruning.filtered();
    evaluation = new EvaluationContext(workspace);
    pages = new PageContext(workspace, schema, spareBytes);
    bounds = new Bounds(pruning.columns(), pruning.mayPass(), evaluation);
  }

  /** Takes what each column needs. The largest counts twice, for the compressed bytes. */
  static long leastBytes(LongStream columns) {
    var sizes = columns.summaryStatistics();
    return sizes.getSum() + Math.max(0, sizes.getMax());
  }

  /** Returns the place in its row group of the row after the batch. */
  long nextRow() {
    return row;
  }

  @Override
  public void start(ParquetFile.Morsel morsel) {
    if (file == null || footer == null || !file.file().equals(morsel.input())) {
      close();
      file = new OpenFile(morsel.input(), cancellation);
      footer = morsel.file().footer(file);
    }
    file.expect();
    rowGroup = morsel.rowGroup();
    RowGroup group = footer.rowGroups().get(rowGroup);
    indexes.clear();
    boolean ruledOut = rulesOut(bounds, pruning, footer, group);
    row = morsel.firstRow();
    clearedTo = row;
    endRow = ruledOut ? row : morsel.endRow();
    if (row < endRow) {
      startColumns(file, footer, group);
    }
  }

  /** Returns whether a row group's statistics show that none of its rows passes. */
  static boolean rulesOut(Bounds bounds, Pruning pruning, Footer metadata, RowGroup group) {
    for (int place : pruning.filtered()) {
      Footer.Column column = pruning.stored(place, metadata);
      bounds.know(
          place,
          column == null
              ? null
              : new Bounds.Known(column, column.chunk(group).getStatistics(), group.getNum_rows()));
    }
    return bounds.rulesOut();
  }

  private void startColumns(OpenFile source, Footer metadata, RowGroup group) {
    active.clear();
    List<Expression> outputs = new ArrayList<>();
    for (StructField field : schema.fields()) {
      Node stored = metadata.column(field.name());
      if (stored == null) {
        outputs.add(new Literal(null, field.dataType()));
        continue;
      }
      Node node = stored.shaped(field.dataType());
      active.add(new Active(outputs.size(), node, start(outputs.size(), node, source, group)));
      outputs.add(
          Casts.cast(
              new ColumnRef(active.size() - 1, field.name(), node.type(), true), field.dataType()));
    }
    projection =
        outputs.stream().allMatch(ColumnRef.class::isInstance)
            ? null
            : projections.computeIfAbsent(outputs, _ -> new Projection(outputs, evaluation));
  }

  private ChunkReader start(int place, Node node, OpenFile source, RowGroup group) {
    Footer.Column flat = node.leaf();
    ChunkReader reader =
        readers.computeIfAbsent(
            new StoredColumn(place, node.type()),
            _ ->
                flat != null
                    ? new ColumnReader(flat.format(), pages)
                    : new NestedReader(
                        pages, evaluation.workspace(), error -> placed(place, error)));
    if (flat == null) {
      ((NestedReader) reader).start(source, node, group);
    } else {
      ((ColumnReader) reader).start(source, flat.chunk(group), flat.format());
    }
    return reader;
  }

  @Override
  public boolean next() {
    if (row >= endRow) {
      return false;
    }
    if (row >= clearedTo && !clearPages()) {
      row = clearedTo;
      output = Batch.EMPTY;
      return true;
    }
    int rows = (int) Math.min(endRow - row, evaluation.workspace().batchRows());
    for (Active column : active) {
      try {
        rows = column.reader.offer(row, rows);
      } catch (WeirException e) {
        throw placed(column.place, e);
      }
    }
    for (Active column : active) {
      column.reader.show(row, rows);
    }
    row += rows;
    decoded.size = rows;
    output = projection == null ? decoded : projection.apply(decoded);
    return true;
  }

  /**
   * Finds how far the filtered columns all stay in their pages, and returns whether a row up to
   * there may pass.
   */
  private boolean clearPages() {
    clearedTo = endRow;
    boolean learned = false;
    RowGroup group = requireNonNull(footer).rowGroups().get(rowGroup);
    for (int place : filtered) {
      Pruning.Path path = pruning.paths().get(place);
      try {
        Footer.Column flat = pruning.stored(place, footer);
        ColumnReader reader = flat == null ? null : readerOf(path);
        DataPage page = reader == null ? null : reader.pageOf(row);
        if (flat != null && page != null && page.rows() < group.getNum_rows()) {
          PageIndex index =
              indexes.computeIfAbsent(
                  place, _ -> new PageIndex(requireNonNull(file), flat.entry(group)));
          bounds.know(place, new Bounds.Known(flat, index.of(page), page.rows()));
          clearedTo = Math.min(clearedTo, page.endRow());
          learned = true;
        }
      } catch (WeirException e) {
        throw placed(path.place(), e);
      }
    }
    return !learned || !bounds.rulesOut();
  }

  private @Nullable ColumnReader readerOf(Pruning.Path path) {
    for (Active column : active) {
      if (column.place == path.place()) {
        return column.reader instanceof NestedReader nested
            ? nested.field(path.names())
            : (ColumnReader) column.reader;
      }
    }
    return null;
  }

  private WeirException placed(int place, WeirException error) {
    return Damage.at(
        "column `%s` in row group %d of %s"
            .formatted(schema.field(place).name(), rowGroup, requireNonNull(file).file().path()),
        error);
  }

  @Override
  public Batch batch() {
    return output;
  }

  @Override
  public void close() {
    try (OpenFile _ = file) {
      file = null;
      readers.values().forEach(ChunkReader::close);
    }
  }

  private final class Decoded implements Batch {
    int size;

    @Override
    public int size() {
      return size;
    }

    @Override
    public int columnCount() {
      return active.size();
    }

    @Override
    public DataType type(int column) {
      return active.get(column).node.type();
    }

    @Override
    public Vector column(int column) {
      try {
        return active.get(column).reader.column();
      } catch (WeirException e) {
        throw placed(active.get(column).place, e);
      }
    }

    @Override
    public void gather(int column, Selection rows, Vector into) {
      try {
        active.get(column).reader.gather(rows, into);
      } catch (WeirException e) {
        throw placed(active.get(column).place, e);
      }
    }
  }
}
