package dev.weir.formats.parquet.decoding;

import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/**
 * The schema that Spark keeps in a footer, as JSON. Parquet has no types for its intervals, so only
 * this tells them from integers.
 */
public final class SparkSchema {
  private static final String KEY = "org.apache.spark.sql.parquet.row.metadata";

  /**
   * A quote within a name is escaped, so this matches no part of one. A field's own metadata is
   * passed over.
   */
  private static final Pattern TYPE =
      Pattern.compile(
          "\"metadata\":\\{(?:[^\"{}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+}|[{,]\"(?:type|elementType|keyType|valueType)\":\"(?!(?:struct|array|map|udt)\")([^\"]*)\"");

  private SparkSchema() {}

  /** Returns the note that a file of some columns needs, if any. */
  public static Optional<KeyValue> note(StructType schema) {
    return schema.holds(DataType.Kind.DAY_TIME_INTERVAL)
            || schema.holds(DataType.Kind.YEAR_MONTH_INTERVAL)
        ? Optional.of(new KeyValue(KEY).setValue(json(schema)))
        : Optional.empty();
  }

  private static String json(DataType type) {
    return switch (type) {
      case StructType struct ->
          struct.fields().stream()
              .map(field ->
                  "{\"name\":%s,\"type\":%s,\"nullable\":true,\"metadata\":{}}"
                      .formatted(quoted(field.name()), json(field.dataType())))
              .collect(Collectors.joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
      case ArrayType array ->
          "{\"type\":\"array\",\"elementType\":%s,\"containsNull\":true}"
              .formatted(json(array.elementType()));
      case MapType map ->
          "{\"type\":\"map\",\"keyType\":%s,\"valueType\":%s,\"valueContainsNull\":true}"
              .formatted(json(map.keyType()), json(map.valueType()));
      default ->
          quoted(
              switch (type.kind()) {
                case TINYINT -> "byte";
                case SMALLINT -> "short";
                case INT -> "integer";
                case BIGINT -> "long";
                default -> type.simpleString();
              });
    };
  }

  private static String quoted(String text) {
    return text.chars()
        .mapToObj(each ->
            each < ' ' || each == '"' || each == '\\'
                ? "\\u%04x".formatted(each)
                : String.valueOf((char) each))
        .collect(Collectors.joining("", "\"", "\""));
  }

  /**
   * Returns the names of the types of a file's leaves, in order, or none if no interval is among
   * them.
   */
  public static List<String> leafTypes(FileMetaData file) {
    List<KeyValue> notes = Objects.requireNonNullElse(file.getKey_value_metadata(), List.of());
    List<String> types =
        notes.stream()
            .filter(note -> KEY.equals(note.getKey()))
            .map(note -> String.valueOf(note.getValue()))
            .filter(json -> json.contains("\"interval "))
            .flatMap(json -> TYPE.matcher(json).results())
            .map(found -> found.group(1))
            .filter(Objects::nonNull)
            .toList();
    Damage.require(
        types.isEmpty()
            || types.size()
                == Objects.requireNonNull(file.getSchema()).stream()
                    .filter(element -> element.getNum_children() <= 0 && element.isSetType())
                    .count(),
        "Spark's schema does not match its own");
    return types;
  }
}
