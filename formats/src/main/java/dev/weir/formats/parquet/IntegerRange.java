package dev.weir.formats.parquet;

import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What the footers say of a column that is stored as integers, for the planner's estimates. */
final class IntegerRange {
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;

  void add(Footer.Column column, RowGroup group) {
    Statistics statistics = column.chunk(group).getStatistics();
    Type physical = column.format().physical();
    DataType type = column.format().type();
    boolean plain = type.kind().isNumeric() || type.kind() == DataType.Kind.DATE;
    if (statistics != null && plain && (physical == Type.INT32 || physical == Type.INT64)) {
      double unit = type instanceof DecimalType decimal ? Math.pow(10, -decimal.scale()) : 1;
      include(statistics.bufferForMin_value(), unit);
      include(statistics.bufferForMax_value(), unit);
    }
  }

  private void include(@Nullable ByteBuffer bound, double unit) {
    if (bound != null && (bound.remaining() == 4 || bound.remaining() == 8)) {
      bound.order(ByteOrder.LITTLE_ENDIAN);
      double value = unit * (bound.remaining() == 4 ? bound.getInt() : (double) bound.getLong());
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
  }

  ColumnStatistics statistics() {
    return least > greatest
        ? ColumnStatistics.UNKNOWN
        : new ColumnStatistics(
            OptionalLong.empty(),
            OptionalLong.empty(),
            OptionalDouble.of(least),
            OptionalDouble.of(greatest));
  }
}
