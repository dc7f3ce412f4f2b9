package dev.weir.formats;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.formats.files.InputFile;
import dev.weir.memory.Raw;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.tables.ReadFromFiles;
import dev.weir.tables.Splits;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.SparkHash;
import dev.weir.vectors.stream.PartSource;
import java.util.List;
import java.util.Optional;

/**
 * Files whose names say which partition their rows are in, so that a plan need not distribute them.
 */
public final class BucketedTable implements Table, ReadFromFiles {
  private final FileTable files;
  private final Layout layout;
  private final OpenContext context;

  private BucketedTable(FileTable files, Layout layout, OpenContext context) {
    this.files = files;
    this.layout = layout;
    this.context = context;
  }

  /** Returns the files as they are unless their keys still have the types that were hashed. */
  public static Table of(FileTable files, Buckets buckets, OpenContext context) {
    List<Integer> keys =
        buckets.keys().stream().map(List.of(files.schema().fieldNames())::indexOf).toList();
    boolean same =
        !keys.contains(-1)
            && keys.stream()
                .map(key -> files.schema().field(key).dataType().simpleString())
                .toList()
                .equals(buckets.types());
    return same
        ? new BucketedTable(files, new Layout(buckets.count(), keys, List.of(), List.of()), context)
        : files;
  }

  public List<InputFile> inputs() {
    return files.inputs();
  }

  @Override
  public String name() {
    return files.name();
  }

  @Override
  public StructType schema() {
    return files.schema();
  }

  @Override
  public long estimatedRows() {
    return files.estimatedRows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return files.statistics(column);
  }

  @Override
  public void sample(int column) {
    files.sample(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return files.readerBytes(columns);
  }

  @Override
  public Table narrowed(int column, DataType type) {
    // Part of a key does not hash as the whole did.
    return layout.hashColumns().contains(column)
        ? this
        : new BucketedTable(files.narrowed(column, type), layout, context);
  }

  @Override
  public Table withMetadata() {
    return new BucketedTable(files.withMetadata(), layout, context);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public FileScan<?> scan(List<Integer> columns, List<Expression> filters) {
    List<Literal> key =
        layout.hashColumns().stream()
            .flatMap(column -> value(columns.indexOf(column), filters).stream())
            .toList();
    if (key.size() < layout.hashColumns().size()) {
      return files.scan(columns, filters, _ -> true);
    }
    int bucket = context.withWorkspace("Choosing a bucket", workspace -> bucketOf(key, workspace));
    return files.scan(columns, filters, file -> Buckets.numberOf(file.path()) == bucket);
  }

  @Override
  public PartSource scanPartitions(List<Integer> columns, List<Expression> filters) {
    return scan(columns, filters)
        .partitioned(layout.partitions(), file -> Buckets.numberOf(file.path()));
  }

  @Override
  public boolean canSplit() {
    return files.canSplit();
  }

  @Override
  public Splits split(List<Integer> columns, List<Expression> filters, int wanted) {
    return scan(columns, filters).split(files, wanted, file -> Buckets.numberOf(file.path()));
  }

  /** Returns the constant that a filter says a column of the scan equals, if one does. */
  private static Optional<Literal> value(int place, List<Expression> filters) {
    for (Expression filter : filters) {
      if (filter instanceof Call equal
          && equal.is(Builtin.EQUAL)
          && equal.argument(0) instanceof ColumnRef column
          && column.index() == place
          && equal.argument(1) instanceof Literal constant
          && constant.type().equals(column.type())) {
        return Optional.of(constant);
      }
    }
    return Optional.empty();
  }

  private int bucketOf(List<Literal> key, Workspace workspace) {
    long hash = workspace.buffer().ensure(Integer.BYTES);
    SparkHash.start(hash, 1);
    for (Literal part : key) {
      Vector column = new Vector(part.type(), workspace);
      Values.setConstant(column, 1, part.value());
      SparkHash.update(column, hash);
    }
    return Math.floorMod(Raw.getInt(hash), layout.partitions());
  }

  @Override
  public List<StructField> folderKeys() {
    return files.folderKeys();
  }
}
