package dev.weir;

import dev.weir.core.Inert;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out rows and schemas as Spark does, in text that cannot command a terminal. */
public final class Display {
  private static final int NARROWEST = 3;

  /** The first and last code points of the blocks that take two cells of a terminal. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F},
    {0x2E80, 0xA4CF},
    {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF},
    {0xFE30, 0xFE6F},
    {0xFF00, 0xFF60},
    {0xFFE0, 0xFFE6},
    {0x1F300, 0x1FAFF},
    {0x20000, 0x3FFFD}
  };

  private Display() {}

  /** Returns text on one line, with escapes for control characters and those that reorder text. */
  public static String inert(String text) {
    return Inert.line(text);
  }

  /** Returns text of several lines, each made {@link #inert}. */
  public static String inertLines(String text) {
    return Inert.lines(text);
  }

  /**
   * Returns a table of rows.
   *
   * @param truncate the most characters in a cell, which is then aligned to the right; or 0 for all
   */
  public static String table(StructType schema, List<Row> rows, int truncate) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(Stream.of(schema.fieldNames()).map(Display::inert).toList());
    for (Row row : rows) {
      lines.add(
          IntStream.range(0, schema.size())
              .mapToObj(column ->
                  cell(
                      schema.field(column).dataType().kind() == DataType.Kind.BINARY
                          ? row.get(column)
                          : row.getText(column),
                      truncate))
              .toList());
    }
    int[] widths = new int[schema.size()];
    Arrays.setAll(
        widths,
        column ->
            lines.stream().mapToInt(line -> width(line.get(column))).reduce(NARROWEST, Math::max));
    String rule =
        IntStream.of(widths).mapToObj("-"::repeat).collect(Collectors.joining("+", "+", "+\n"));
    StringBuilder text = new StringBuilder(rule);
    for (int at = 0; at < lines.size(); at++) {
      StringJoiner line = new StringJoiner("|", "|", "|\n");
      for (int column = 0; column < widths.length; column++) {
        String cell = lines.get(at).get(column);
        String padding = " ".repeat(widths[column] - width(cell));
        line.add(truncate > 0 ? padding + cell : cell + padding);
      }
      text.append(line).append(at == 0 ? rule : "");
    }
    return text.append(rule).toString();
  }

  private static String cell(@Nullable Object value, int truncate) {
    String text =
        switch (value) {
          case null -> "NULL";
          case byte[] bytes ->
              "[" + HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes) + "]";
          default -> inert(value.toString());
        };
    if (truncate <= 0 || text.codePointCount(0, text.length()) <= truncate) {
      return text;
    }
    String dots = truncate > NARROWEST ? "..." : "";
    return text.substring(0, text.offsetByCodePoints(0, truncate - dots.length())) + dots;
  }

  private static int width(String text) {
    return text.codePoints().map(Display::width).sum();
  }

  private static int width(int character) {
    for (int[] block : WIDE) {
      if (character >= block[0] && character <= block[1]) {
        return 2;
      }
    }
    return Character.getType(character) == Character.NON_SPACING_MARK ? 0 : 1;
  }

  static String tree(StructType schema) {
    StringBuilder text = new StringBuilder("root\n");
    schema
        .fields()
        .forEach(field ->
            branch(
                " |",
                field.name(),
                field.dataType(),
                " (nullable = " + field.nullable() + ")",
                text));
    return text.toString();
  }

  private static void branch(
      String indent, String name, DataType type, String nulls, StringBuilder text) {
    String word =
        switch (type.kind()) {
          case TINYINT -> "byte";
          case SMALLINT -> "short";
          case INT -> "integer";
          case BIGINT -> "long";
          case ARRAY, MAP, STRUCT -> type.kind().name().toLowerCase(Locale.ROOT);
          default -> type.simpleString();
        };
    text.append(indent + "-- " + inert(name) + ": " + word + nulls + "\n");
    String deeper = indent + "    |";
    switch (type) {
      case ArrayType array ->
          branch(deeper, "element", array.elementType(), " (containsNull = true)", text);
      case MapType map -> {
        branch(deeper, "key", map.keyType(), "", text);
        branch(deeper, "value", map.valueType(), " (valueContainsNull = true)", text);
      }
      case StructType struct ->
          struct
              .fields()
              .forEach(field ->
                  branch(deeper, field.name(), field.dataType(), " (nullable = true)", text));
      default -> {}
    }
  }

  /** Returns a type as Spark's classes print it. */
  static String className(DataType type) {
    return switch (type) {
      case DecimalType decimal ->
          "DecimalType(" + decimal.precision() + "," + decimal.scale() + ")";
      case StructType struct ->
          struct.fields().stream()
              .map(field ->
                  "StructField("
                      + field.name()
                      + ","
                      + className(field.dataType())
                      + ","
                      + field.nullable()
                      + ")")
              .collect(Collectors.joining(",", "StructType(", ")"));
      case ArrayType _, MapType _ ->
          type.memberTypes().stream()
              .map(Display::className)
              .collect(
                  Collectors.joining(
                      ",", type instanceof MapType ? "MapType(" : "ArrayType(", ",true)"));
      default ->
          switch (type.kind()) {
            case VOID -> "NullType";
            case TINYINT -> "ByteType";
            case SMALLINT -> "ShortType";
            case INT -> "IntegerType";
            case BIGINT -> "LongType";
            case TIMESTAMP_NTZ -> "TimestampNTZType";
            default ->
                Character.toUpperCase(type.simpleString().charAt(0))
                    + type.simpleString().substring(1)
                    + "Type";
          };
    };
  }
}
