package dev.weir.formats;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The columns that the {@code key=value} folders above some files give them. */
final class Partitions implements Serializable {
  /** A key gets the first type in which every value is written just as its folder has it. */
  private static final List<Map.Entry<DataType, KeyParser>> TYPES =
      List.of(
          Map.entry(DataTypes.IntegerType, Integer::valueOf),
          Map.entry(DataTypes.LongType, Long::valueOf),
          Map.entry(DataTypes.DoubleType, Double::valueOf),
          Map.entry(DataTypes.BooleanType, Boolean::valueOf),
          Map.entry(DataTypes.DateType, LocalDate::parse),
          Map.entry(DataTypes.TimestampType, text -> Instant.parse(text.replace(' ', 'T') + "Z")),
          Map.entry(DataTypes.StringType, text -> text));

  final StructType schema;
  private final List<KeyParser> parsers = new ArrayList<>();

  private final List<Integer> distinct = new ArrayList<>();

  /** Takes keys of known types, and for each what makes a value of a folder's text. */
  Partitions(List<InputFile> files, StructType keys, List<KeyParser> parsers) {
    schema = keys;
    this.parsers.addAll(parsers);
    for (int key = 0; key < keys.size(); key++) {
      int level = key;
      distinct.add((int) files.stream().map(file -> file.folders().get(level)).distinct().count());
    }
  }

  Partitions(List<InputFile> files) {
    List<String> keys = keys(files.getFirst());
    for (InputFile file : files) {
      if (!keys(file).equals(keys)) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE,
            "%s lies under the keys %s, but %s under %s. Read them apart."
                .formatted(file.path(), keys(file), files.getFirst().path(), keys));
      }
    }
    List<StructField> fields = new ArrayList<>();
    for (String key : keys) {
      if (fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(key))) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE,
            files.getFirst().path() + " lies under the key `" + key + "` twice.");
      }
      Set<String> texts = new HashSet<>();
      files.forEach(file ->
          Optional.ofNullable(PartitionNames.value(file.folders().get(fields.size())))
              .ifPresent(texts::add));
      var type =
          TYPES.stream()
              .filter(candidate ->
                  !texts.isEmpty()
                      && texts.stream().allMatch(text -> keeps(candidate.getValue(), text)))
              .findFirst()
              .orElse(TYPES.getLast());
      fields.add(new StructField(key, type.getKey(), true));
      parsers.add(type.getValue());
      distinct.add(texts.size());
    }
    schema = new StructType(fields);
  }

  private static List<String> keys(InputFile file) {
    return file.folders().stream().map(PartitionNames::key).toList();
  }

  private static boolean keeps(KeyParser parser, String text) {
    try {
      Object value = parser.apply(text);
      if (value instanceof LocalDate date) {
        Math.toIntExact(date.toEpochDay());
      }
      return TextFormatter.format(value).equals(text);
    } catch (NumberFormatException | DateTimeException | ArithmeticException _) {
      return false;
    }
  }

  ColumnStatistics statistics(int key) {
    return new ColumnStatistics(
        OptionalLong.of(distinct.get(key)),
        OptionalLong.empty(),
        OptionalDouble.empty(),
        OptionalDouble.empty());
  }

  boolean has(String column) {
    return Stream.of(schema.fieldNames()).anyMatch(column::equalsIgnoreCase);
  }

  /** Fills a vector with the value that some folders give a key. */
  void fill(List<String> folders, int key, Vector vector, int rows) {
    String text = PartitionNames.value(folders.get(key));
    Values.setConstant(vector, rows, text == null ? null : parsers.get(key).apply(text));
  }
}
