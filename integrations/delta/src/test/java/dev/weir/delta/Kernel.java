package dev.weir.delta;

import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** The oracle: Delta Kernel's default engine on Hadoop, which shares no data path with Weir. */
final class Kernel {
  static final Engine ENGINE = DefaultEngine.create(new Configuration());

  private Kernel() {}

  static Snapshot latest(Path table) {
    return TableManager.loadSnapshot(table.toString()).build(ENGINE);
  }

  static List<List<Object>> rows(Path table) throws IOException {
    return rows(latest(table).getScanBuilder().build());
  }

  static List<List<Object>> rows(Path table, long version) throws IOException {
    return rows(
        TableManager.loadSnapshot(table.toString())
            .atVersion(version)
            .build(ENGINE)
            .getScanBuilder()
            .build());
  }

  /** Returns all the rows of the files that the log's statistics do not rule out. */
  static List<List<Object>> rowsOfFiles(Path table, Predicate filter) throws IOException {
    return rows(latest(table).getScanBuilder().withFilter(filter).build());
  }

  private static List<List<Object>> rows(Scan scan) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    Row state = scan.getScanState(ENGINE);
    for (Row file : Utils.intoRows(scan.getScanFiles(ENGINE)).toInMemoryList()) {
      CloseableIterator<ColumnarBatch> stored =
          ENGINE
              .getParquetHandler()
              .readParquetFiles(
                  Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      for (FilteredColumnarBatch batch :
          Scan.transformPhysicalData(ENGINE, state, file, stored).toInMemoryList()) {
        ColumnarBatch data = batch.getData();
        for (int row = 0; row < data.getSize(); row++) {
          int at = row;
          if (batch.getSelectionVector().map(live -> live.getBoolean(at)).orElse(true)) {
            rows.add(
                IntStream.range(0, data.getSchema().length())
                    .mapToObj(column -> value(data.getColumnVector(column), at))
                    .toList());
          }
        }
      }
    }
    return rows;
  }

  private static List<Object> values(ColumnVector vector, int size) {
    return IntStream.range(0, size).mapToObj(row -> value(vector, row)).toList();
  }

  private static Object value(ColumnVector vector, int row) {
    if (vector.isNullAt(row)) {
      return null;
    }
    return switch (vector.getDataType()) {
      case StructType struct ->
          IntStream.range(0, struct.length())
              .mapToObj(field -> value(vector.getChild(field), row))
              .toList();
      case ArrayType _ ->
          values(vector.getArray(row).getElements(), vector.getArray(row).getSize());
      case MapType _ -> {
        var map = vector.getMap(row);
        yield List.of(values(map.getKeys(), map.getSize()), values(map.getValues(), map.getSize()));
      }
      case BinaryType _ -> HexFormat.of().formatHex(vector.getBinary(row));
      case DateType _ -> LocalDate.ofEpochDay(vector.getInt(row));
      case TimestampType _ -> Instant.EPOCH.plus(vector.getLong(row), ChronoUnit.MICROS);
      case TimestampNTZType _ ->
          LocalDateTime.ofInstant(
              Instant.EPOCH.plus(vector.getLong(row), ChronoUnit.MICROS), ZoneOffset.UTC);
      default -> VectorUtils.getValueAsObject(vector, vector.getDataType(), row);
    };
  }
}
