package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.vectors.NestedValue;
import io.delta.kernel.types.StringType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a table's schema asks of a column's values, or of a part of them.
 *
 * @param length the most characters of a CHAR or VARCHAR, or else 0
 * @param parts the rules of a struct's fields, an array's element, or a map's key and value
 */
record ColumnRule(boolean nullable, int length, boolean padded, List<ColumnRule> parts) {
  /** Spark declares a CHAR or VARCHAR as a string, and keeps the whole type's text under this. */
  static final String FULL_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

  private static final Pattern STRING_TYPE =
      Pattern.compile("(?i)(?<=^|[<,:])\\s*(?:string|(var)?char\\((\\d{1,9})\\))\\s*(?=$|[>,])");

  static ColumnRule of(io.delta.kernel.types.StructField column) {
    return of(column, Collections.emptyIterator());
  }

  /** Takes the text of each string type within the column that is still to come, in order. */
  private static ColumnRule of(
      io.delta.kernel.types.StructField field, Iterator<MatchResult> outer) {
    Iterator<MatchResult> strings =
        !outer.hasNext() && field.getMetadata().get(FULL_TYPE) instanceof String text
            ? STRING_TYPE.matcher(text).results().iterator()
            : outer;
    if (field.getDataType() instanceof StringType && strings.hasNext()) {
      MatchResult type = strings.next();
      int length = type.group(2) == null ? 0 : Integer.parseInt(type.group(2));
      return new ColumnRule(field.isNullable(), length, type.group(1) == null, List.of());
    }
    List<io.delta.kernel.types.StructField> parts =
        switch (field.getDataType()) {
          case io.delta.kernel.types.StructType struct -> struct.fields();
          case io.delta.kernel.types.ArrayType array -> List.of(array.getElementField());
          case io.delta.kernel.types.MapType map -> List.of(map.getKeyField(), map.getValueField());
          default -> List.of();
        };
    List<ColumnRule> rules = new ArrayList<>();
    parts.forEach(part -> rules.add(of(part, strings)));
    return new ColumnRule(field.isNullable(), 0, false, rules);
  }

  /** Returns whether a value that is not null can break it. */
  boolean looksInside() {
    return length > 0 || parts.stream().anyMatch(part -> !part.nullable || part.looksInside());
  }

  void check(String column, @Nullable Object value) {
    if (value == null && !nullable) {
      throw new WeirException(
          ErrorCode.INVALID_CAST,
          "The column `" + column + "` is NOT NULL, or has a part that is, and was given a null.");
    } else if (value instanceof String text
        && length > 0
        && text.codePointCount(0, text.length()) > length) {
      throw new WeirException(
          ErrorCode.INVALID_CAST,
          "The column `%s` holds strings of %d characters, and was given a longer one."
              .formatted(column, length));
    } else if (value instanceof NestedValue nested) {
      int at = 0;
      for (Object member : nested.members()) {
        parts.get(at++ % parts.size()).check(column, member);
      }
    }
  }
}
