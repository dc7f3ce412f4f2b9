package dev.weir.formats;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.PartitionNames;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that the {@code key=value} folders above some files give them. */
final class FolderKeys implements Serializable {
  /** An unrecorded key gets the first in which every value is written as its folder has it. */
  private static final List<DataType> TYPES =
      List.of(
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.DoubleType,
          DataTypes.BooleanType,
          DataTypes.DateType,
          DataTypes.TimestampType);

  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
  private static final Pattern NUMBER =
      Pattern.compile("-?((0|[1-9]\\d*)(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d{1,3})?");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|nan|-?(Infinity|inf)");
  private static final int DOUBLE_DIGITS = 17;
  private static final int MOST_DIGITS = 38;

  final StructType schema;
  private final List<KeyParser> parsers = new ArrayList<>();

  private final List<Integer> distinct = new ArrayList<>();

  /** Takes keys of known types, and for each what makes a value of a folder's text. */
  FolderKeys(List<InputFile> files, StructType keys, List<KeyParser> parsers) {
    schema = keys;
    this.parsers.addAll(parsers);
    for (int key = 0; key < keys.size(); key++) {
      int level = key;
      distinct.add((int) files.stream().map(file -> file.folders().get(level)).distinct().count());
    }
  }

  /** Takes keys of the types that a caller's schema gives, or their table records, or they show. */
  FolderKeys(List<InputFile> files, @Nullable StructType given, Zone zone) {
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
      Stream<DataType> asked =
          Optional.ofNullable(given).map(StructType::fields).orElse(List.of()).stream()
              .filter(field -> field.name().equalsIgnoreCase(key))
              .map(StructField::dataType);
      DataType type =
          Stream.concat(asked, recorded(files, key).stream())
              .filter(known ->
                  !known.kind().isNested()
                      && texts.stream().allMatch(text -> KeyValues.parse(known, text).isPresent()))
              .findFirst()
              .orElseGet(() -> inferred(texts));
      fields.add(new StructField(key, type, true));
      parsers.add(text -> KeyValues.parse(type, text, zone).orElseThrow());
      distinct.add(texts.size());
    }
    schema = new StructType(fields);
  }

  private static List<String> keys(InputFile file) {
    return file.folders().stream().map(PartitionNames::key).toList();
  }

  private static Optional<DataType> recorded(List<InputFile> files, String key) {
    Set<@Nullable DataType> types = new HashSet<>();
    files.forEach(file -> types.add(file.origin().keyTypes().get(key)));
    if (types.contains(DataTypes.StringType) && !types.contains(null)) {
      return Optional.of(DataTypes.StringType);
    }
    DataType common = types.iterator().next();
    for (DataType type : types) {
      common = common == null || type == null ? null : KeyValues.common(common, type);
    }
    return Optional.ofNullable(common);
  }

  private static DataType inferred(Set<String> texts) {
    if (texts.isEmpty()) {
      return DataTypes.StringType;
    }
    return TYPES.stream()
        .filter(type -> texts.stream().allMatch(text -> keeps(type, text)))
        .findFirst()
        .or(() -> numeric(texts))
        .orElse(DataTypes.StringType);
  }

  private static boolean keeps(DataType type, String text) {
    // A local time that came twice may have its offset.
    String plain =
        type.equals(DataTypes.TimestampType)
            ? text.replaceFirst("(?<=:\\d\\d(\\.\\d{1,6})?)[-+]\\d\\d:\\d\\d$", "")
            : text;
    return KeyValues.parse(type, plain)
        .map(TextFormatter::format)
        .filter(plain::equals)
        .isPresent();
  }

  /** Returns a type for numbers in any spelling but one with leading zeros. */
  private static Optional<DataType> numeric(Set<String> texts) {
    List<String> finite = texts.stream().filter(NOT_FINITE.asMatchPredicate().negate()).toList();
    if (!finite.stream().allMatch(NUMBER.asMatchPredicate())) {
      return Optional.empty();
    }
    Set<BigDecimal> numbers = new TreeSet<>();
    finite.forEach(text -> numbers.add(new BigDecimal(text)));
    Optional<DataType> exact = finite.size() == texts.size() ? decimal(finite) : Optional.empty();
    boolean isPlain =
        numbers.size() == texts.size() && texts.stream().allMatch(PLAIN_NUMBER.asMatchPredicate());
    return (isPlain && exact.isPresent()) || !numbers.stream().allMatch(FolderKeys::fitsDouble)
        ? exact
        : Optional.of(DataTypes.DoubleType);
  }

  /** Programs print a double either as briefly as they can, or with 17 digits. */
  private static boolean fitsDouble(BigDecimal number) {
    double near = number.doubleValue();
    return Double.isFinite(near)
        && (BigDecimal.valueOf(near).compareTo(number) == 0
            || new BigDecimal(near).round(new MathContext(DOUBLE_DIGITS)).compareTo(number) == 0);
  }

  private static Optional<DataType> decimal(List<String> texts) {
    int whole = 1;
    int scale = 0;
    for (String text : texts) {
      BigDecimal number = new BigDecimal(text);
      whole = Math.max(whole, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
    }
    return whole + scale <= MOST_DIGITS
        ? Optional.of(new DecimalType(whole + scale, scale))
        : Optional.empty();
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
