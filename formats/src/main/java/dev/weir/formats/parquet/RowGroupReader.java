package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.expressions.function.Casts;
import dev.weir.formats.OpenFile;
import dev.weir.formats.PieceReader;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.formats.parquet.pages.ColumnReader;
import dev.weir.formats.parquet.pages.Damage;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** One lane's reader of row groups. It decodes a file's own types, and casts to the table's. */
final class RowGroupReader implements PieceReader<ParquetFile.Piece> {
  private final StructType schema;
  private final EvaluationContext evaluation;
  private final PageContext pages;
  private final RowGroupBounds bounds;
  private final Map<StoredColumn, ColumnReader> readers = new HashMap<>();
  private final Map<List<Expression>, Projection> projections = new HashMap<>();

  /** The scan's columns that the file has, in the order of their readers. */
  private final List<String> names = new ArrayList<>();

  private final List<ColumnReader> active = new ArrayList<>();
  private final Decoded decoded;
  private @Nullable Projection projection;
  private @Nullable OpenFile file;
  private @Nullable Footer footer;
  private Batch output;
  private int rowGroup;
  private long rowsLeft;

  private record StoredColumn(int column, DataType type) {}

  RowGroupReader(StructType schema, Expression mayPass, Workspace workspace, long spareBytes) {
    this.schema = schema;
    evaluation = new EvaluationContext(workspace, List.of());
    pages = new PageContext(workspace, schema, spareBytes);
    bounds = new RowGroupBounds(schema, mayPass, evaluation);
    decoded = new Decoded(schema.size());
    output = decoded;
  }

  @Override
  public void start(ParquetFile.Piece piece) {
    if (file == null || footer == null || !file.file().equals(piece.file().input())) {
      close();
      file = new OpenFile(piece.file().input());
      footer = piece.file().footer(file);
    }
    rowGroup = piece.rowGroup();
    RowGroup group = footer.rowGroups().get(rowGroup);
    rowsLeft = bounds.rulesOut(footer, group) ? 0 : group.getNum_rows();
    if (rowsLeft > 0) {
      startColumns(file, footer, group);
    }
  }

  private void startColumns(OpenFile source, Footer metadata, RowGroup group) {
    names.clear();
    active.clear();
    List<Expression> outputs = new ArrayList<>();
    for (StructField field : schema.fields()) {
      Footer.Column column = metadata.columns().get(field.name());
      if (column == null) {
        outputs.add(new Literal(null, field.dataType()));
        continue;
      }
      ColumnFormat format = column.format();
      ColumnReader reader =
          readers.computeIfAbsent(
              new StoredColumn(outputs.size(), format.type()),
              _ -> new ColumnReader(format, pages));
      reader.start(source, column.chunk(group), format);
      outputs.add(
          Casts.cast(
              new ColumnRef(active.size(), field.name(), format.type(), true), field.dataType()));
      names.add(field.name());
      active.add(reader);
    }
    projection = projections.computeIfAbsent(outputs, _ -> new Projection(outputs, evaluation));
  }

  @Override
  public boolean next() {
    if (rowsLeft == 0) {
      return false;
    }
    int rows = (int) Math.min(rowsLeft, evaluation.workspace().batchRows());
    int column = 0;
    try {
      for (; column < active.size(); column++) {
        rows = active.get(column).offer(rows);
      }
      for (column = 0; column < active.size(); column++) {
        decoded.vectors[column] = active.get(column).read(rows);
      }
    } catch (WeirException e) {
      Path path = requireNonNull(file).file().path();
      throw Damage.at(
          "column `%s` in row group %d of %s".formatted(names.get(column), rowGroup, path), e);
    }
    rowsLeft -= rows;
    decoded.size = rows;
    output = requireNonNull(projection).apply(decoded);
    return true;
  }

  @Override
  public Batch batch() {
    return output;
  }

  @Override
  public void close() {
    try (OpenFile _ = file) {
      file = null;
      readers.values().forEach(ColumnReader::close);
    }
  }

  private static final class Decoded implements Batch {
    final Vector[] vectors;
    int size;

    Decoded(int columns) {
      vectors = new Vector[columns];
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int columnCount() {
      return vectors.length;
    }

    @Override
    public DataType type(int column) {
      return vectors[column].type();
    }

    @Override
    public Vector column(int column) {
      return vectors[column];
    }
  }
}
