package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.IntStream;

/** Shows some rows of Arrow's columns as one of Weir's batches after another, for one driver. */
final class Slicer extends LazyBatch {
  private final Workspace workspace;
  private final StructType schema;
  private final List<Assembly> assemblies;
  private List<ArrowColumn> columns = List.of();
  private String source = "";
  private int first;
  private int end;

  Slicer(StructType schema, Workspace workspace) {
    super(workspace);
    this.workspace = workspace;
    this.schema = schema;
    assemblies =
        IntStream.range(0, schema.size())
            .mapToObj(column ->
                new Assembly(
                    schema.field(column).dataType(), workspace, error -> placed(column, error)))
            .toList();
  }

  /** Takes what errors are to call the columns' source. */
  void start(String name, List<ArrowColumn> next, int from, int to) {
    Span.require(
        from <= to && next.stream().allMatch(column -> column.length >= to),
        "a column is shorter than its batch");
    source = name;
    columns = next;
    first = from;
    end = to;
    reset(0);
  }

  /** Moves to the next rows, or returns false at the end. */
  boolean next() {
    first += size();
    int rows = Math.min(end - first, workspace.batchRows());
    while (rows > 0 && bytes(rows) > Workspace.BATCH_STRING_BYTES && rows > 1) {
      rows /= 2;
    }
    reset(rows);
    return rows > 0;
  }

  private long bytes(int rows) {
    long all = 0;
    for (int column = 0; column < columns.size(); column++) {
      try {
        long bytes = columns.get(column).bytes(first, first + rows);
        if (rows == 1) {
          workspace.checkValueSize(bytes);
        }
        all += bytes;
      } catch (WeirException e) {
        throw placed(column, e);
      }
    }
    return all;
  }

  private WeirException placed(int column, WeirException error) {
    return placed("column `" + schema.field(column).name() + "` of " + source, error);
  }

  static WeirException placed(String place, WeirException error) {
    return error.code().category() == ErrorCode.Category.DATA
            || error.code() == ErrorCode.UNSUPPORTED
        ? new WeirException(error.code(), "Cannot read " + place + ". " + error.getMessage(), error)
        : error;
  }

  @Override
  public int columnCount() {
    return schema.size();
  }

  @Override
  public DataType type(int column) {
    return schema.field(column).dataType();
  }

  @Override
  protected void load(int column, Vector into) {
    try {
      columns.get(column).fill(first, size(), into, assemblies.get(column));
    } catch (WeirException e) {
      throw placed(column, e);
    }
  }
}
