package dev.weir.formats;

import dev.weir.expressions.Expression;
import dev.weir.formats.files.InputFile;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Files with a last column that says which of them each row is from. */
record MetadataTable(FileTable files) implements FileTable {
  private boolean isOwn(int column) {
    return column == files.schema().size();
  }

  private List<Integer> inFiles(List<Integer> columns) {
    return columns.stream().filter(column -> !isOwn(column)).toList();
  }

  @Override
  public String name() {
    return files.name();
  }

  @Override
  public List<InputFile> inputs() {
    return files.inputs();
  }

  @Override
  public StructType schema() {
    return files.schema().add("_metadata", METADATA);
  }

  @Override
  public long estimatedRows() {
    return files.estimatedRows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return isOwn(column) ? ColumnStatistics.UNKNOWN : files.statistics(column);
  }

  @Override
  public void sample(int column) {
    if (!isOwn(column)) {
      files.sample(column);
    }
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return files.readerBytes(inFiles(columns));
  }

  @Override
  public FileTable narrowed(int column, DataType type) {
    return isOwn(column) ? this : new MetadataTable(files.narrowed(column, type));
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    LastColumn own = new LastColumn(columns, inFiles(columns));
    return described(files.scan(own.stored(), own.without(filters), wanted), own.places());
  }

  private static <P extends FileScan.Morsel> FileScan<P> described(FileScan<P> scan, int[] places) {
    return scan.wrapped((rows, workspace) -> new Reader<>(rows, places, workspace));
  }

  private static final class Reader<P extends FileScan.Morsel> implements MorselReader<P> {
    private final MorselReader<P> rows;
    private final VectorBatch fields;
    private final Vector metadata;
    private final PairedBatch both = new PairedBatch();
    private final MappedBatch output;

    Reader(MorselReader<P> rows, int[] places, Workspace workspace) {
      this.rows = rows;
      fields = new VectorBatch(METADATA, workspace);
      metadata = new Vector(METADATA, workspace);
      output = new MappedBatch(places);
    }

    /** A file counts as one block, however it is cut to be read. */
    @Override
    public void start(P morsel) {
      InputFile file = morsel.input();
      String path =
          file.contents() == null
              ? file.path().toUri().toString().replaceFirst("^file:///", "file:/")
              : file.path().toString();
      List<Object> values =
          List.of(
              path,
              path.substring(path.lastIndexOf('/') + 1),
              file.size(),
              0L,
              file.size(),
              Instant.ofEpochMilli(file.modified().toMillis()));
      for (int at = 0; at < values.size(); at++) {
        Values.setConstant(fields.column(at), 1, values.get(at));
      }
      rows.start(morsel);
    }

    @Override
    public boolean next() {
      if (!rows.next()) {
        return false;
      }
      int size = rows.batch().size();
      for (int at = 0; at < fields.columnCount(); at++) {
        fields.column(at).resizeConstant(size);
      }
      metadata.wrapStructs(fields.resize(size), 0);
      output.show(both.show(rows.batch(), new OneColumn(metadata)));
      return true;
    }

    @Override
    public Batch batch() {
      return output.size() == 0 ? Batch.EMPTY : output;
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
