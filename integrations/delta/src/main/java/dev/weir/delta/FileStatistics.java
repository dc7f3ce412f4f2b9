package dev.weir.delta;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.parquet.FileSummary;
import dev.weir.formats.parquet.ValueRange;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Values;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the statistics that a log has of a file into bounds that are sure to hold, and back. */
final class FileStatistics {
  /** The characters of a string that are kept. */
  private static final int PREFIX = 32;

  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  /** Some writers pass a decimal through a double, which keeps this many digits. */
  private static final int EXACT_DIGITS = 15;

  /** Until then some zones' offsets had seconds, which Spark leaves out of its text. */
  private static final long WHOLE_MINUTES_FROM =
      Values.micros(Instant.parse("1973-01-01T00:00:00Z"));

  private final DeltaSchema schema;
  private final Map<String, DataType> types = new HashMap<>();

  FileStatistics(DeltaSchema schema) {
    this.schema = schema;
    schema.columns().fields().forEach(field -> types.put(field.name(), field.dataType()));
  }

  /** Statistics are optional, so those that cannot be understood only say nothing. */
  static Optional<DataFileStatistics> parse(String json, StructType columns) {
    try {
      return DataFileStatistics.deserializeFromJson(json, columns);
    } catch (RuntimeException _) {
      return Optional.empty();
    }
  }

  List<ValueRange> ranges(@Nullable String json, List<String> names) {
    List<StructField> columns = names.stream().map(schema.declared()::get).toList();
    Optional<DataFileStatistics> known =
        Optional.ofNullable(json).flatMap(text -> parse(text, flat(columns)));
    return columns.stream()
        .map(column -> known.map(all -> range(column, all)).orElse(ValueRange.UNKNOWN))
        .toList();
  }

  /** Returns, by their physical names, those of some columns that are not nested. */
  StructType flat(List<StructField> columns) {
    return new StructType(
        columns.stream()
            .filter(column -> !type(column).kind().isNested())
            .map(column -> new StructField(schema.physicalName(column), column.getDataType(), true))
            .toList());
  }

  private DataType type(StructField column) {
    return requireNonNull(types.get(column.getName()));
  }

  private ValueRange range(StructField column, DataFileStatistics known) {
    Column name = new Column(schema.physicalName(column));
    // The text of a narrower type, such as a float's 0.1, may mean another value in a wider one.
    boolean widened = !column.getTypeChanges().isEmpty();
    Long nulls = known.getNullCount().get(name);
    return new ValueRange(
        widened ? null : bound(type(column), known.getMinValues().get(name), false),
        widened ? null : bound(type(column), known.getMaxValues().get(name), true),
        nulls == null || nulls < 0 ? null : nulls,
        known.getNumRecords());
  }

  private static @Nullable Object bound(DataType type, @Nullable Literal literal, boolean upper) {
    Object value = literal == null ? null : literal.getValue();
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> value;
      // Writers leave NaN out of the bounds, but in SQL it is above every number.
      case FLOAT, DOUBLE -> upper || Double.isNaN(((Number) value).doubleValue()) ? null : value;
      case DECIMAL -> ((DecimalType) type).precision() <= EXACT_DIGITS ? value : null;
      case STRING -> text((String) value, upper);
      case DATE -> Values.ofBits(type, (Integer) value, 0);
      case TIMESTAMP, TIMESTAMP_NTZ -> {
        long micros = (Long) value;
        // Times are cut to milliseconds.
        long slack = micros < WHOLE_MINUTES_FROM ? 60_000_000 : upper ? 999 : 0;
        yield Math.abs(micros) > Long.MAX_VALUE / 2
            ? null
            : Values.ofBits(type, upper ? micros + slack : micros - slack, 0);
      }
      default -> null;
    };
  }

  /**
   * A string may have been cut, even within a character, and given an ending that writers believe
   * to be above every other.
   */
  private static String text(String logged, boolean upper) {
    int end = 0;
    while (end < logged.length()) {
      int next = logged.codePointAt(end);
      boolean doubtful =
          next == 0x7F
              || next == 0xFFFD
              || next == Character.MAX_CODE_POINT
              || Character.getType(next) == Character.SURROGATE
              || (next == '?' && end >= PREFIX - 1);
      if (doubtful) {
        break;
      }
      end += Character.charCount(next);
    }
    return logged.substring(0, end) + (upper ? LAST_CHARACTER.repeat(PREFIX) : "");
  }

  /** Returns what the log is to say of a new file's first few columns. */
  DataFileStatistics describe(FileSummary file, int indexed) {
    Map<Column, Literal> least = new HashMap<>();
    Map<Column, Literal> greatest = new HashMap<>();
    Map<Column, Long> nulls = new HashMap<>();
    for (StructField column :
        schema.inFiles().stream().limit(indexed < 0 ? Long.MAX_VALUE : indexed).toList()) {
      Column name = new Column(schema.physicalName(column));
      ValueRange range =
          file.columns().getOrDefault(schema.physicalName(column), ValueRange.UNKNOWN);
      Optional.ofNullable(range.nulls()).ifPresent(count -> nulls.put(name, count));
      Literal low = literal(type(column), range.least(), false);
      Literal high = literal(type(column), range.greatest(), true);
      if (low != null && high != null) {
        least.put(name, low);
        greatest.put(name, high);
      }
    }
    return new DataFileStatistics(file.rows(), least, greatest, nulls, Optional.empty());
  }

  private static @Nullable Literal literal(DataType type, @Nullable Object value, boolean upper) {
    return switch (value) {
      case Byte number -> Literal.ofByte(number);
      case Short number -> Literal.ofShort(number);
      case Integer number -> Literal.ofInt(number);
      case Long number -> Literal.ofLong(number);
      case Float number when Float.isFinite(number) -> Literal.ofFloat(number);
      case Double number when Double.isFinite(number) -> Literal.ofDouble(number);
      case BigDecimal number when type instanceof DecimalType decimal ->
          Literal.ofDecimal(number, decimal.precision(), decimal.scale());
      case String text -> prefix(text, upper);
      case LocalDate date when isUsual(date.getYear()) -> Literal.ofDate((int) date.toEpochDay());
      case Instant time when isUsual(time.atOffset(ZoneOffset.UTC).getYear()) ->
          Literal.ofTimestamp(Values.micros(time));
      case LocalDateTime time when isUsual(time.getYear()) ->
          Literal.ofTimestampNtz(Values.lowBits(type, time));
      case null, default -> null;
    };
  }

  /** Other years have no text that every reader takes. */
  private static boolean isUsual(int year) {
    return year >= 1 && year <= 9999;
  }

  private static @Nullable Literal prefix(String text, boolean upper) {
    if (text.codePointCount(0, text.length()) <= PREFIX) {
      return Literal.ofString(text);
    }
    int end = text.offsetByCodePoints(0, PREFIX);
    return upper && text.startsWith(LAST_CHARACTER, end)
        ? null
        : Literal.ofString(text.substring(0, end) + (upper ? LAST_CHARACTER : ""));
  }
}
