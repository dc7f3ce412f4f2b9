package dev.weir.formats;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.files.InputFile;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files with a last column for each level of {@code key=value} folders, which stands in for any
 * column of that name in the files. A scan opens no file whose folders fail its filters.
 */
public final class PartitionedTable implements FileTable, Serializable {
  // What is transient only chooses files, which a reader in another process has been given.
  private final transient FileTable files;
  private final FolderKeys partitions;
  private final transient Set<List<String>> folders;
  private final transient OpenContext context;

  /** For each column, its place in the files' schema, or the complement of that among the keys. */
  private final List<Integer> sources;

  private final StructType schema;

  /** Opens the files of one format. */
  public interface Format {
    FileTable open(List<InputFile> files, @Nullable StructType schema);
  }

  private PartitionedTable(
      FileTable files, FolderKeys partitions, List<Integer> sources, OpenContext context) {
    this.files = files;
    this.partitions = partitions;
    this.context = context;
    this.sources = sources;
    folders = files.inputs().stream().map(InputFile::folders).collect(Collectors.toSet());
    schema =
        new StructType(
            sources.stream()
                .map(source ->
                    source < 0 ? partitions.schema.field(~source) : files.schema().field(source))
                .toList());
  }

  /**
   * Adds keys of known types to files, whose {@link InputFile#folders} need be no real ones.
   *
   * @param parsers for each key, what makes a value of a folder's text
   * @param order the names of the files' columns and of the keys, as the table is to have them
   */
  public static FileTable of(
      FileTable files,
      StructType keys,
      List<KeyParser> parsers,
      List<String> order,
      OpenContext context) {
    Map<String, Integer> sources = new HashMap<>();
    IntStream.range(0, files.schema().size())
        .forEach(at -> sources.put(files.schema().field(at).name(), at));
    IntStream.range(0, keys.size()).forEach(at -> sources.put(keys.field(at).name(), ~at));
    return keys.size() == 0
        ? files
        : new PartitionedTable(
            files,
            new FolderKeys(files.inputs(), keys, parsers),
            order.stream().map(name -> requireNonNull(sources.get(name))).toList(),
            context);
  }

  /** Opens files. A given schema may name the folders' keys. */
  public static FileTable open(
      List<InputFile> inputs, @Nullable StructType schema, OpenContext context, Format format) {
    FolderKeys partitions = new FolderKeys(inputs, schema, Zone.of(context.settings()));
    StructType inFiles =
        schema == null
            ? null
            : new StructType(
                schema.fields().stream().filter(field -> !partitions.has(field.name())).toList());
    FileTable files = format.open(inputs, inFiles);
    return partitions.schema.size() == 0
        ? files
        : new PartitionedTable(
            files,
            partitions,
            IntStream.concat(
                    IntStream.range(0, files.schema().size())
                        .filter(column -> !partitions.has(files.schema().field(column).name())),
                    IntStream.range(0, partitions.schema.size()).map(key -> ~key))
                .boxed()
                .toList(),
            context);
  }

  @Override
  public FileTable narrowed(int column, DataType type) {
    return new PartitionedTable(
        files.narrowed(sources.get(column), type), partitions, sources, context);
  }

  @Override
  public List<InputFile> inputs() {
    return files.inputs();
  }

  @Override
  public String name() {
    return files.name();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return files.estimatedRows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    int source = sources.get(column);
    return source < 0 ? partitions.statistics(~source) : files.statistics(source);
  }

  @Override
  public void sample(int column) {
    if (sources.get(column) >= 0) {
      files.sample(sources.get(column));
    }
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return files.readerBytes(inFiles(columns));
  }

  private List<Integer> inFiles(List<Integer> columns) {
    return columns.stream().map(sources::get).filter(source -> source >= 0).toList();
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    Scanned scanned = new Scanned(columns);
    List<Expression> onFiles = new ArrayList<>();
    List<Expression> onKeys = new ArrayList<>();
    for (Expression filter : filters) {
      Expression moved =
          Expressions.replaceColumns(
              filter, column -> column.withIndex(scanned.places[column.index()]));
      if (Expressions.columns(filter).stream().noneMatch(scanned::isKey)) {
        onFiles.add(moved);
      } else if (Expressions.columns(filter).stream().allMatch(scanned::isKey)
          && !Expressions.isVolatile(filter)) {
        onKeys.add(moved);
      }
    }
    Set<List<String>> passing = onKeys.isEmpty() ? folders : passing(Expressions.and(onKeys));
    return withKeys(
        files.scan(inFiles(columns), onFiles, wanted.and(file -> passing.contains(file.folders()))),
        scanned);
  }

  private <P extends FileScan.Morsel> FileScan<P> withKeys(FileScan<P> scan, Scanned scanned) {
    return scan.wrapped((rows, workspace) -> new Reader<>(rows, scanned, workspace));
  }

  private Set<List<String>> passing(Expression filter) {
    return context.withWorkspace(
        "Choosing folders",
        workspace -> {
          VectorBatch keys = new VectorBatch(partitions.schema, workspace);
          Condition condition = new Condition(filter, new EvaluationContext(workspace));
          return folders.stream()
              .filter(folder -> mayPass(condition, fill(keys, folder)))
              .collect(Collectors.toSet());
        });
  }

  static boolean mayPass(Condition condition, Batch keys) {
    try {
      return condition.select(keys).size() > 0;
    } catch (WeirException e) {
      if (e.code().category() != ErrorCode.Category.DATA) {
        throw e;
      }
      // The query fails only if one of the folder's rows gets as far as this filter.
      return true;
    }
  }

  private VectorBatch fill(VectorBatch keys, List<String> folder) {
    for (int key = 0; key < keys.columnCount(); key++) {
      partitions.fill(folder, key, keys.column(key), 1);
    }
    return keys.resize(1);
  }

  /** The columns of a scan. */
  private final class Scanned implements Serializable {
    final List<Integer> columns;

    /** For each, its place in the files' scan or among the keys. */
    final int[] places;

    Scanned(List<Integer> columns) {
      this.columns = columns;
      places = new int[columns.size()];
      int read = 0;
      for (int column = 0; column < places.length; column++) {
        places[column] = isKey(column) ? ~sources.get(columns.get(column)) : read++;
      }
    }

    boolean isKey(int column) {
      return sources.get(columns.get(column)) < 0;
    }
  }

  private final class Reader<P extends FileScan.Morsel> implements MorselReader<P>, Batch {
    private final MorselReader<P> rows;
    private final Scanned scanned;
    private final VectorBatch keys;

    Reader(MorselReader<P> rows, Scanned scanned, Workspace workspace) {
      this.rows = rows;
      this.scanned = scanned;
      keys = new VectorBatch(partitions.schema, workspace);
    }

    @Override
    public void start(P morsel) {
      fill(keys, morsel.input().folders());
      rows.start(morsel);
    }

    @Override
    public boolean next() {
      if (!rows.next()) {
        return false;
      }
      for (int key = 0; key < keys.columnCount(); key++) {
        keys.column(key).resizeConstant(size());
      }
      keys.resize(size());
      return true;
    }

    @Override
    public Batch batch() {
      return size() == 0 ? Batch.EMPTY : this;
    }

    @Override
    public int size() {
      return rows.batch().size();
    }

    @Override
    public int columnCount() {
      return scanned.places.length;
    }

    @Override
    public DataType type(int column) {
      return schema.field(scanned.columns.get(column)).dataType();
    }

    @Override
    public Vector column(int column) {
      return (scanned.isKey(column) ? keys : rows.batch()).column(scanned.places[column]);
    }

    @Override
    public void gather(int column, Selection wanted, Vector into) {
      (scanned.isKey(column) ? keys : rows.batch()).gather(scanned.places[column], wanted, into);
    }

    @Override
    public void close() {
      rows.close();
    }
  }

  @Override
  public List<StructField> folderKeys() {
    return partitions.schema.fields();
  }
}
