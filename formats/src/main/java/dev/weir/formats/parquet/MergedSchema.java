package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.core.FieldNames;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.Coercion;
import dev.weir.formats.parquet.pages.LeafCursor;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * The columns of several files, matched by name in any case, each in a type that holds every file's
 * values.
 */
final class MergedSchema {
  private static final int MOST_COLUMNS = 10_000;

  private final Map<String, Merged> columns = new LinkedHashMap<>();

  private int files;

  /**
   * The last file's names and the table's spellings of them, which the next file usually shares.
   */
  private List<String> lastNames = List.of();

  private Map<String, String> lastSpellings = Map.of();

  private static final class Merged {
    final Path firstFile;
    DataType type;
    int requiredIn;
    long readerBytes;

    Merged(Path firstFile, DataType type) {
      this.firstFile = firstFile;
      this.type = type;
    }
  }

  /** Adds some of a file's columns, and returns them under the table's names. */
  Map<String, Node> add(Path file, Footer footer, Predicate<String> wanted) {
    files++;
    List<String> own = footer.columns().keySet().stream().filter(wanted).toList();
    if (!own.equals(lastNames)) {
      lastSpellings = FieldNames.respell(file, own, columns.keySet());
      lastNames = own;
    }
    Map<String, String> names = lastSpellings;
    Map<String, Node> added = LinkedHashMap.newLinkedHashMap(own.size());
    own.forEach(name ->
        added.put(requireNonNull(names.get(name)), requireNonNull(footer.columns().get(name))));
    added.forEach((name, column) -> add(file, name, column, footer.rowGroups()));

    if (columns.size() > MOST_COLUMNS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "With " + file + " there are more than the limit of 10,000 columns.");
    }
    return added;
  }

  private void add(Path file, String name, Node column, List<RowGroup> groups) {
    DataType type = column.type();
    Merged merged = columns.computeIfAbsent(name, _ -> new Merged(file, type));
    DataType wider = wider(file, merged.type, type);
    if (wider == null) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "Column `%s` is %s in %s but %s in %s. Read them apart, and cast one."
              .formatted(name, merged.type, merged.firstFile, type, file));
    }
    merged.type = wider;
    merged.requiredIn += column.defined() > 0 || type.kind() == DataType.Kind.VOID ? 0 : 1;
    merged.readerBytes = Math.max(merged.readerBytes, readerBytes(column, groups));
  }

  /** Returns about how much memory the pages of a file's column need. */
  static long readerBytes(Node column, List<RowGroup> groups) {
    long most = 0;
    for (RowGroup group : groups) {
      long bytes =
          column.leaf() != null
              ? PageContext.leastBytes(column.leaf().chunk(group))
              : column
                  .leaves()
                  .mapToLong(leaf ->
                      LeafCursor.OWN_BYTES
                          + PageContext.leastBytes(requireNonNull(leaf.leaf()).chunk(group)))
                  .sum();
      most = Math.max(most, bytes);
    }
    return most;
  }

  /** Returns a type that holds every value of both exactly, or null. */
  private static @Nullable DataType wider(Path file, DataType left, DataType right) {
    if (!left.kind().isNested() && left.equals(right)) {
      return left;
    }
    if (left.kind() == DataType.Kind.VOID || right.kind() == DataType.Kind.VOID) {
      return left.kind() == DataType.Kind.VOID ? right : left;
    }
    if (left.kind().isNested() && left.kind() == right.kind()) {
      return left instanceof StructType struct
          ? union(file, struct, (StructType) right)
          : widerMembers(file, left.memberTypes(), right.memberTypes());
    }
    if (!left.kind().isNumeric() || !right.kind().isNumeric()) {
      return left.equals(right) ? left : null;
    }
    DataType common = requireNonNull(Coercion.common(left, right));
    return holds(common, left) && holds(common, right) ? common : null;
  }

  private static @Nullable DataType widerMembers(
      Path file, List<DataType> left, List<DataType> right) {
    DataType first = wider(file, left.getFirst(), right.getFirst());
    DataType last = left.size() == 1 ? first : wider(file, left.getLast(), right.getLast());
    return first == null || last == null
        ? null
        : left.size() == 1 ? new ArrayType(first) : new MapType(first, last);
  }

  private static @Nullable DataType union(Path file, StructType left, StructType right) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    left.fields().forEach(field -> fields.put(field.name(), field));
    Map<String, String> names =
        FieldNames.respell(file, List.of(right.fieldNames()), fields.keySet());
    for (StructField field : right.fields()) {
      String name = requireNonNull(names.get(field.name()));
      StructField known = fields.get(name);
      DataType type =
          known == null ? field.dataType() : wider(file, known.dataType(), field.dataType());
      if (type == null) {
        return null;
      }
      fields.put(name, new StructField(name, type, true));
    }
    return new StructType(List.copyOf(fields.values()));
  }

  private static boolean holds(DataType common, DataType type) {
    if (common instanceof DecimalType wide) {
      return !(type instanceof DecimalType narrow) || narrow.scale() <= wide.scale();
    }
    return common.kind().isIntegral() || type.kind().isFloating() || Storage.of(type).width() <= 4;
  }

  StructType schema() {
    List<StructField> fields = new ArrayList<>();
    columns.forEach((name, merged) ->
        fields.add(new StructField(name, merged.type, merged.requiredIn < files)));
    return new StructType(fields);
  }

  /** Returns, for each column, about how much memory its pages need. */
  long[] readerBytes() {
    return columns.values().stream().mapToLong(merged -> merged.readerBytes).toArray();
  }
}
