package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.Coercion;
import dev.weir.formats.spi.PendingRows;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * New rows, matched to a table's columns by name.
 *
 * @param rows the columns of the table's files, then the originals of those whose cast may lose
 *     something, and the table's folders
 */
record Alignment(PendingRows rows, List<CheckedFormat.Check> checks) {
  private static final String ADVICE =
      " The option `mergeSchema` adds columns, and an overwrite with `overwriteSchema` replaces them.";

  /**
   * Takes whether any cast is allowed, as it is for INSERT, or only the widening of numbers; and
   * whether structs may lack fields.
   */
  static Alignment of(PendingRows rows, DeltaSchema table, boolean casts, boolean partial) {
    if (rows.isBucketed()) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "A Delta table has no buckets.");
    } else if (!rows.partitions().isEmpty()
        && !lowerCase(rows.partitions()).equals(lowerCase(table.partitions()))) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The Delta table is partitioned by "
              + table.partitions()
              + ", not "
              + rows.partitions()
              + "."
              + ADVICE);
    } else if (table.inFiles().isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY, "A Delta table needs a column that is not a partition.");
    }
    Map<String, Integer> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : rows.schema().fieldNames()) {
      if (given.put(name, given.size()) != null) {
        throw new WeirException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "The rows have `" + name + "` more than once. Rename or drop the others.");
      }
    }
    StructType wanted = table.columns();
    StructType physical = table.physical();
    List<PendingRows.Column> columns = new ArrayList<>();
    Map<Integer, DataType> byName = new HashMap<>();
    for (StructField column : wanted.fields()) {
      Integer source = given.remove(column.name());
      if (source != null
          && !casts
          && !fits(rows.schema().field(source).dataType(), column.dataType(), partial)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "`%s` is %s in the Delta table, but %s in the new rows. Cast it.%s"
                .formatted(
                    column.name(),
                    column.dataType(),
                    rows.schema().field(source).dataType(),
                    ADVICE));
      }
      if (source != null
          && !casts
          && rows.schema().field(source).dataType().holds(DataType.Kind.STRUCT)) {
        byName.put(source, column.dataType());
      }
      StructField stored = physical.field(columns.size());
      var declared = table.declared().get(column.name());
      ColumnRule rule = ColumnRule.of(declared);
      columns.add(
          new PendingRows.Column(
              source == null ? -1 : source,
              stored.name(),
              stored.dataType(),
              declared.getMetadata().get("CURRENT_DEFAULT") instanceof String sql ? sql : "NULL",
              rule.length(),
              rule.padded()));
    }
    if (!given.isEmpty()) {
      throw new WeirException(
          ErrorCode.UNKNOWN_COLUMN,
          "The Delta table has no column `" + given.keySet().iterator().next() + "`." + ADVICE);
    }
    PendingRows ordered = byName.isEmpty() ? rows : rows.withFieldsAsIn(byName);
    List<CheckedFormat.Check> checks = addChecks(ordered.schema(), table, columns);
    return new Alignment(
        ordered.reshaped(
            columns,
            table.partitions().stream()
                .map(key -> physical.field(wanted.fieldIndex(key)).name())
                .toList()),
        checks);
  }

  /** Returns a check for each column, and adds the originals that they need to the columns. */
  private static List<CheckedFormat.Check> addChecks(
      StructType given, DeltaSchema table, List<PendingRows.Column> columns) {
    List<String> names = table.declared().fieldNames();
    List<String> inFiles = table.inFiles().stream().map(field -> field.getName()).toList();
    List<String> lossy = new ArrayList<>();
    for (int at = 0; at < names.size(); at++) {
      int source = columns.get(at).source();
      if (source >= 0
          && ColumnCasts.mayLose(given.field(source).dataType(), columns.get(at).type())) {
        lossy.add(names.get(at));
        columns.add(
            new PendingRows.Column(
                source,
                UUID.randomUUID().toString(),
                given.field(source).dataType(),
                "NULL",
                0,
                false));
      }
    }
    return names.stream()
        .map(name ->
            new CheckedFormat.Check(
                name,
                ColumnRule.of(table.declared().get(name)),
                inFiles.contains(name)
                    ? inFiles.indexOf(name)
                    : inFiles.size() + lossy.size() + table.partitions().indexOf(name),
                lossy.contains(name) ? inFiles.size() + lossy.indexOf(name) : -1))
        .toList();
  }

  private static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  /** Returns whether a type widens to another. A struct's fields must have the same names. */
  private static boolean fits(DataType given, DataType wanted, boolean partial) {
    if (given instanceof StructType struct && wanted instanceof StructType declared) {
      List<String> names = lowerCase(List.of(struct.fieldNames()));
      return (partial || struct.size() == declared.size())
          && declared.fields().stream()
              .allMatch(field -> {
                int at = names.indexOf(field.name().toLowerCase(Locale.ROOT));
                return at < 0
                    ? partial
                    : fits(struct.field(at).dataType(), field.dataType(), partial);
              });
    }
    if (given.kind().isNested() && given.kind() == wanted.kind()) {
      return IntStream.range(0, given.memberTypes().size())
          .allMatch(at -> fits(given.memberTypes().get(at), wanted.memberTypes().get(at), partial));
    }
    if (given instanceof DecimalType narrow
        && wanted instanceof DecimalType wide
        && narrow.scale() > wide.scale()) {
      return false;
    }
    return given.equals(wanted)
        || given.kind() == DataType.Kind.VOID
        || (given.kind().isNumeric()
            && wanted.kind().isNumeric()
            && wanted.equals(Coercion.common(given, wanted)));
  }
}
