package dev.weir.stress;

import dev.weir.Row;
import dev.weir.RowFactory;
import dev.weir.Weir;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded rows of every type, with nulls, repeats and each type's awkward values. */
final class RandomTable {
  /** A column: its type in both engines, and the value that it has for a small number. */
  record Field(String name, DataType type, String duckType, IntFunction<Object> value) {}

  private static final String LONG_TEXT = "a common prefix, well past twelve bytes ";

  static final List<Field> FIELDS =
      List.of(
          new Field("bo", DataTypes.BooleanType, "BOOLEAN", n -> n % 2 == 0),
          new Field("ti", DataTypes.ByteType, "TINYINT", n -> (byte) (n * 128 + n / 2)),
          new Field("sm", DataTypes.ShortType, "SMALLINT", n -> (short) (n * 32768 + n * 77 / 2)),
          new Field(
              "i",
              DataTypes.IntegerType,
              "INTEGER",
              n -> pick(n, n * 1_000_003 - 9_000_000, 0, Integer.MIN_VALUE, Integer.MAX_VALUE)),
          new Field(
              "l",
              DataTypes.LongType,
              "BIGINT",
              n ->
                  pick(
                      n,
                      (n - 20L) << (n % 50),
                      Long.MAX_VALUE,
                      Long.MIN_VALUE,
                      0L,
                      1L << 32,
                      (1L << 31) - 1)),
          new Field(
              "f",
              DataTypes.FloatType,
              "FLOAT",
              n -> pick(n, n * 0.5f - 9, 0f, -0f, Float.NaN, Float.NEGATIVE_INFINITY)),
          new Field(
              "d",
              DataTypes.DoubleType,
              "DOUBLE",
              n ->
                  pick(
                      n,
                      n * 0.25 - 9,
                      -0.0,
                      0.0,
                      Double.longBitsToDouble(0xFFF8000000000123L),
                      Double.NaN,
                      Double.POSITIVE_INFINITY)),
          new Field(
              "de",
              DataTypes.createDecimalType(18, 2),
              "DECIMAL(18,2)",
              n -> BigDecimal.valueOf(n == 1 ? 999_999_999_999_999_999L : (n - 10) * 1237L, 2)),
          new Field(
              "wd",
              DataTypes.createDecimalType(28, 6),
              "DECIMAL(28,6)",
              n -> new BigDecimal(BigInteger.valueOf(n - 3).shiftLeft(n * 13 % 80), 6)),
          new Field("s", DataTypes.StringType, "VARCHAR", RandomTable::text),
          new Field(
              "bi",
              DataTypes.BinaryType,
              "BLOB",
              n -> Arrays.copyOf(new byte[] {(byte) (n / 3 * 85)}, n % 19)),
          new Field("da", DataTypes.DateType, "DATE", n -> LocalDate.ofEpochDay(n * 37L - 200)),
          new Field(
              "ts",
              DataTypes.TimestampType,
              "TIMESTAMPTZ",
              n -> Instant.ofEpochSecond(n * 86_401L - 200_000, n % 3 * 1000L)),
          new Field(
              "tn",
              DataTypes.TimestampNTZType,
              "TIMESTAMP",
              n -> LocalDateTime.of(1969, 12, 30, 0, 0).plusHours(n * 7L)));

  /**
   * A nested column, and how each engine makes it of the others.
   *
   * @param ordered whether both order it alike: DuckDB puts the nulls inside a value last
   */
  record Nested(String name, boolean ordered, String weir, String duck) {}

  static final List<Nested> NESTED =
      List.of(
          new Nested(
              "ar",
              true,
              "CASE WHEN d IS NULL THEN NULL WHEN bo THEN array(d) WHEN f IS NULL THEN array() ELSE array(d, f) END",
              "CASE WHEN d IS NULL THEN NULL WHEN bo THEN [d] WHEN f IS NULL THEN [] ELSE [d, f] END"),
          new Nested(
              "st",
              true,
              "IF(s IS NULL, NULL, named_struct('t', concat(chr(1), s), 'l', IF(bo, array(coalesce(i, 0)), array())))",
              "IF(s IS NULL, NULL, {'t': concat(chr(1), s), 'l': IF(bo, [coalesce(i, 0)], [])})"),
          new Nested(
              "nu",
              false,
              "IF(ti IS NULL, NULL, array(named_struct('w', wd, 'a', array(sm, NULL)), NULL))",
              "IF(ti IS NULL, NULL, [{'w': wd, 'a': [sm, NULL]}, NULL])"),
          new Nested(
              "ma",
              false,
              "IF(sm IS NULL, NULL, map('k', array(s), concat('l', sm), NULL))",
              "IF(sm IS NULL, NULL, MAP {'k': [s], concat('l', sm): NULL})"));

  /** The columns beside {@code id}, with or without those that cannot be ordered alike. */
  static List<String> columns(boolean onlyOrdered) {
    return Stream.concat(
            FIELDS.stream().map(Field::name),
            NESTED.stream().filter(column -> column.ordered || !onlyOrdered).map(Nested::name))
        .toList();
  }

  private static String nested(Function<Nested, String> making) {
    return NESTED.stream()
        .map(column -> making.apply(column) + " AS " + column.name)
        .collect(Collectors.joining(", "));
  }

  private RandomTable() {}

  private static Object pick(int number, Object ordinary, Object... awkward) {
    return number < awkward.length ? awkward[number] : ordinary;
  }

  private static String text(int number) {
    return switch (number % 4) {
      case 0 -> "abcdefghijklmnopqrstuvwxyz".substring(0, number / 4 % 27);
      case 1 -> LONG_TEXT + number;
      case 2 -> "é日本" + number;
      default -> LONG_TEXT.repeat(1 + number % 7) + number / 8;
    };
  }

  /** Returns rows that count up in their first column, {@code id}. */
  static List<Row> rows(int count, Random random) {
    int[] spreads =
        FIELDS.stream().mapToInt(_ -> List.of(2, 7, 30, 300).get(random.nextInt(4))).toArray();
    int[] nullsInTen =
        FIELDS.stream().mapToInt(_ -> List.of(0, 1, 1, 5).get(random.nextInt(4))).toArray();
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Object[] values = new Object[1 + FIELDS.size()];
      values[0] = id;
      for (int at = 0; at < FIELDS.size(); at++) {
        boolean isNull = random.nextInt(10) < nullsInTen[at];
        values[at + 1] = isNull ? null : FIELDS.get(at).value().apply(random.nextInt(spreads[at]));
      }
      rows.add(RowFactory.create(values));
    }
    return rows;
  }

  static void load(String name, List<Row> rows, Weir weir) {
    StructType schema = new StructType().add("id", DataTypes.IntegerType, false);
    for (Field field : FIELDS) {
      schema = schema.add(field.name(), field.type());
    }
    weir.createDataFrame(rows, schema).createOrReplaceTempView(name + "_flat");
    weir.sql(
        "CREATE OR REPLACE TEMP VIEW %s AS SELECT *, %s FROM %1$s_flat"
            .formatted(name, nested(Nested::weir)));
  }

  static void load(String name, List<Row> rows, Connection duck) throws SQLException {
    String columns =
        FIELDS.stream()
            .map(field -> field.name() + " " + field.duckType())
            .collect(Collectors.joining(", "));
    try (Statement statement = duck.createStatement()) {
      statement.execute("CREATE OR REPLACE TABLE " + name + " (id INTEGER, " + columns + ")");
    }
    try (PreparedStatement insert =
        duck.prepareStatement(
            "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(FIELDS.size()) + ")")) {
      for (Row row : rows) {
        for (int at = 0; at < row.size(); at++) {
          insert.setObject(
              at + 1,
              row.get(at) instanceof Instant instant
                  ? instant.atOffset(ZoneOffset.UTC)
                  : row.get(at));
        }
        insert.execute();
      }
    }
    try (Statement statement = duck.createStatement()) {
      statement.execute(
          "CREATE OR REPLACE TABLE %s AS SELECT *, %s FROM %1$s"
              .formatted(name, nested(Nested::duck)));
    }
  }
}
