package dev.weir.arrow;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileTable;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** IPC files of the same columns, scanned in parallel by record batch. */
final class IpcTable implements FileTable {
  private final String name;
  private final List<InputFile> inputs;
  private final StructType schema;
  private final List<IpcFile.Morsel> morsels;

  /** What each column takes of the batch that has the most rows. */
  private final long[] columnBytes;

  private final long largestRows;

  IpcTable(String name, List<InputFile> inputs, Workers workers) {
    this.name = name;
    this.inputs = inputs;
    Cancellation cancellation = Planning.cancellation();
    List<IpcFile> files =
        workers.map(inputs.size(), cancellation, at -> IpcFile.read(inputs.get(at), cancellation));
    schema = ArrowTypes.schema(files.getFirst().fields());
    for (IpcFile file : files) {
      StructType own = ArrowTypes.schema(file.fields());
      if (!own.equals(schema)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "%s has %s, but %s has %s. Read them apart."
                .formatted(inputs.getFirst().path(), schema, file.input().path(), own));
      }
    }
    morsels =
        files.stream()
            .flatMap(file -> file.morsels().stream())
            .filter(morsel -> morsel.rows() > 0)
            .toList();
    Optional<IpcFile.Morsel> largest =
        morsels.stream().max(Comparator.comparingLong(IpcFile.Morsel::rows));
    columnBytes = largest.map(IpcTable::measure).orElseGet(() -> new long[schema.size()]);
    largestRows = largest.map(IpcFile.Morsel::rows).orElse(1L);
  }

  private static long[] measure(IpcFile.Morsel morsel) {
    try (OpenFile file = new OpenFile(morsel.input())) {
      return IpcFile.decoding(
          morsel.input(),
          () -> {
            IpcBody body =
                new IpcBody(file, morsel.position(), _ -> 0, _ -> new FlatColumns.Nulls(0));
            return morsel.fields().stream().mapToLong(field -> body.skip(field, true)).toArray();
          });
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<InputFile> inputs() {
    return inputs;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return morsels.stream().mapToLong(IpcFile.Morsel::rows).sum();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return Storage.of(schema.field(column).dataType()) == Storage.VIEW && largestRows >= 1024
        ? ColumnStatistics.ofLength((double) columnBytes[column] / (double) largestRows)
        : ColumnStatistics.UNKNOWN;
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return columns.stream().mapToLong(column -> columnBytes[column]).sum();
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    List<IpcFile.Morsel> read =
        morsels.stream().filter(morsel -> wanted.test(morsel.input())).toList();
    return new FileScan<>(read, workspace -> new IpcReader(schema, columns, workspace));
  }
}
