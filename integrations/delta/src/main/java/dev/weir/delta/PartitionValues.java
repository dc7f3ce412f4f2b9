package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.KeyParser;
import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.files.TimeText;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The text in which a log keeps the values of partition columns. */
final class PartitionValues {
  private PartitionValues() {}

  /** Returns what makes a value of the text of a column, which is neither null nor empty. */
  static KeyParser parser(StructField column, Path table) {
    return text ->
        KeyValues.parse(column.dataType(), text)
            .orElseThrow(() ->
                new WeirException(
                    ErrorCode.MALFORMED_FILE,
                    "The log of %s gives the partition column `%s` the value '%s', which is no %s."
                        .formatted(table, column.name(), text, column.dataType())));
  }

  /** Returns the log's text for the name of a folder that Weir wrote. */
  static @Nullable String ofFolder(StructField column, String folder) {
    String text = PartitionNames.value(folder);
    if (text != null && text.isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_CAST,
          "The partition column `%s` has an empty string, which Delta reads as null. Use nullif(%<s, '') if that will do."
              .formatted(column.name()));
    }
    return text != null && column.dataType().equals(DataTypes.TimestampType)
        ? TimeText.zoned(TimeText.instant(text))
        : text;
  }

  /** Returns the text of each partition column, with null for an empty one as Delta has it. */
  static List<@Nullable String> of(AddFile add, DeltaSchema schema) {
    Map<String, @Nullable String> logged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    logged.putAll(VectorUtils.<String, String>toJavaMap(add.getPartitionValues()));
    List<@Nullable String> values = new ArrayList<>();
    for (String key : schema.partitions()) {
      String text = logged.get(schema.physicalName(schema.declared().get(key)));
      values.add(text == null || text.isEmpty() ? null : text);
    }
    return values;
  }
}
