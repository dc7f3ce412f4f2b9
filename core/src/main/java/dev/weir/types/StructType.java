package dev.weir.types;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An immutable schema, or the type of a struct.
 *
 * @param fields the columns, in order; names may repeat
 */
public record StructType(List<StructField> fields) implements DataType {
  /** Copies the list. */
  public StructType {
    fields = List.copyOf(fields);
  }

  /** Makes a schema of no columns, to {@code add} to. */
  public StructType() {
    this(List.of());
  }

  /** Returns a schema with one more column, which may hold nulls. */
  public StructType add(String name, DataType type) {
    return add(name, type, true);
  }

  /** Returns a schema with one more column. */
  public StructType add(String name, DataType type, boolean nullable) {
    List<StructField> longer = new ArrayList<>(fields);
    longer.add(new StructField(name, type, nullable));
    return new StructType(longer);
  }

  /** Returns the number of columns. */
  public int size() {
    return fields.size();
  }

  /** Returns the column at a position, from 0. */
  public StructField field(int index) {
    return fields.get(index);
  }

  /** Returns the columns' names. */
  public String[] fieldNames() {
    return fields.stream().map(StructField::name).toArray(String[]::new);
  }

  /** Returns the position of the first column of this name, in its exact case or else in any. */
  public int fieldIndex(String name) {
    List<String> names = List.of(fieldNames());
    if (names.contains(name)) {
      return names.indexOf(name);
    }
    for (int index = 0; index < names.size(); index++) {
      if (names.get(index).equalsIgnoreCase(name)) {
        return index;
      }
    }
    throw new WeirException(
        ErrorCode.UNKNOWN_COLUMN,
        "There is no column `" + name + "`." + NearMatch.suggest(name, names));
  }

  @Override
  public Kind kind() {
    return Kind.STRUCT;
  }

  @Override
  public List<DataType> memberTypes() {
    return fields.stream().map(StructField::dataType).toList();
  }

  /** Returns the schema as {@code struct<name:type,...>}. */
  @Override
  public String simpleString() {
    return fields.stream()
        .map(field -> field.name() + ":" + field.dataType().simpleString())
        .collect(Collectors.joining(",", "struct<", ">"));
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
