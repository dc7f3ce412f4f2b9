package dev.weir.formats;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.expressions.table.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files with a last column for each level of {@code key=value} folders, which stands in for any
 * column of that name in the files. A scan opens no file whose folders fail its filters.
 */
public final class PartitionedTable implements Table {
  private final FileTable files;
  private final Partitions partitions;
  private final Set<List<String>> folders;

  /** The place in the files' schema of each column that comes from them. */
  private final List<Integer> stored;

  private final StructType schema;

  /** Opens the files of one format. */
  public interface Format {
    FileTable open(String name, List<InputFile> files, @Nullable StructType schema);
  }

  private PartitionedTable(FileTable files, Partitions partitions, List<InputFile> inputs) {
    this.files = files;
    this.partitions = partitions;
    folders = inputs.stream().map(InputFile::folders).collect(Collectors.toSet());
    stored =
        IntStream.range(0, files.schema().size())
            .filter(column -> !partitions.has(files.schema().field(column).name()))
            .boxed()
            .toList();
    schema =
        new StructType(
            Stream.concat(
                    stored.stream().map(files.schema()::field), partitions.schema.fields().stream())
                .toList());
  }

  /** Lists the files of some paths, and opens them. A given schema may name the folders' keys. */
  public static Table open(
      String kind, List<Path> paths, @Nullable StructType schema, Format format) {
    List<InputFile> inputs = InputFile.list(paths);
    Partitions partitions = new Partitions(inputs);
    StructType inFiles =
        schema == null
            ? null
            : new StructType(
                schema.fields().stream().filter(field -> !partitions.has(field.name())).toList());
    FileTable files = format.open(InputFile.describe(kind, paths), inputs, inFiles);
    return partitions.schema.size() == 0 ? files : new PartitionedTable(files, partitions, inputs);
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
    return column < stored.size()
        ? files.statistics(stored.get(column))
        : partitions.statistics(column - stored.size());
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return files.readerBytes(inFiles(columns));
  }

  private List<Integer> inFiles(List<Integer> columns) {
    return columns.stream().filter(column -> column < stored.size()).map(stored::get).toList();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return new Scan(columns, filters);
  }

  private final class Scan implements BatchSource {
    private final List<Integer> columns;

    /** For each column of the scan, its place in the files' scan or among the keys. */
    private final int[] places;

    private final List<Expression> onFiles = new ArrayList<>();
    private final List<Expression> onKeys = new ArrayList<>();
    private final int maxReaders;
    private @Nullable FileScan<?> pruned;

    Scan(List<Integer> columns, List<Expression> filters) {
      this.columns = columns;
      places = new int[columns.size()];
      int read = 0;
      for (int column = 0; column < places.length; column++) {
        places[column] = isKey(column) ? columns.get(column) - stored.size() : read++;
      }
      for (Expression filter : filters) {
        Expression moved =
            Expressions.replaceColumns(filter, column -> column.withIndex(places[column.index()]));
        if (Expressions.columns(filter).stream().noneMatch(this::isKey)) {
          onFiles.add(moved);
        } else if (Expressions.columns(filter).stream().allMatch(this::isKey)
            && !Expressions.isVolatile(filter)) {
          onKeys.add(moved);
        }
      }
      maxReaders = files.scan(inFiles(columns), List.of()).maxReaders();
    }

    private boolean isKey(int column) {
      return columns.get(column) >= stored.size();
    }

    @Override
    public int maxReaders() {
      return maxReaders;
    }

    /** Filters need a workspace to run in, so the first lane prunes for all. */
    @Override
    public synchronized BatchReader open(Workspace workspace) {
      VectorBatch keys = new VectorBatch(partitions.schema, workspace);
      if (pruned == null) {
        Condition condition =
            new Condition(
                Expressions.and(Stream.concat(Stream.of(Literal.TRUE), onKeys.stream()).toList()),
                new EvaluationContext(workspace, List.of()));
        Set<List<String>> wanted =
            folders.stream()
                .filter(folder -> mayPass(condition, fill(keys, folder, 1)))
                .collect(Collectors.toSet());
        pruned = files.scan(inFiles(columns), onFiles, file -> wanted.contains(file.folders()));
      }
      return new Reader(pruned.open(workspace), keys);
    }

    private static boolean mayPass(Condition condition, Batch keys) {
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

    private VectorBatch fill(VectorBatch keys, List<String> folder, int rows) {
      for (int key = 0; key < keys.columnCount(); key++) {
        partitions.fill(folder, key, keys.column(key), rows);
      }
      return keys.resize(rows);
    }

    private final class Reader implements BatchReader, Batch {
      private final FileScan.Reader rows;
      private final VectorBatch keys;
      private List<String> shown = List.of();

      Reader(FileScan.Reader rows, VectorBatch keys) {
        this.rows = rows;
        this.keys = keys;
      }

      @Override
      public boolean next() {
        if (!rows.next()) {
          return false;
        }
        // Parsing the folders' names again for each batch would cost as much as reading it.
        if (rows.input().folders().equals(shown)) {
          for (int key = 0; key < keys.columnCount(); key++) {
            keys.column(key).resizeConstant(size());
          }
          keys.resize(size());
        } else {
          shown = rows.input().folders();
          fill(keys, shown, size());
        }
        return true;
      }

      @Override
      public Batch batch() {
        return this;
      }

      @Override
      public long piece() {
        return rows.piece();
      }

      @Override
      public int size() {
        return rows.batch().size();
      }

      @Override
      public int columnCount() {
        return places.length;
      }

      @Override
      public DataType type(int column) {
        return schema.field(columns.get(column)).dataType();
      }

      @Override
      public Vector column(int column) {
        return (isKey(column) ? keys : rows.batch()).column(places[column]);
      }

      @Override
      public void gather(int column, Selection wanted, Vector into) {
        (isKey(column) ? keys : rows.batch()).gather(places[column], wanted, into);
      }

      @Override
      public void close() {
        rows.close();
      }
    }
  }
}
