package dev.weir.shuffle.batches;

import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns that a cached page has for nested values. In their own place, structs have a byte for
 * their null flags, and arrays and maps have their lengths. Their members are further columns,
 * which follow all of that level.
 */
final class PageColumns {
  /**
   * A type with more members than this, at all depths, stays in row form: each takes room in every
   * batch.
   */
  private static final int MOST_MEMBERS = 512;

  private PageColumns() {}

  static List<DataType> types(StructType schema) {
    return schema.fields().stream().map(StructField::dataType).toList();
  }

  static boolean splits(DataType type) {
    return type.kind().isNested() && members(type) <= MOST_MEMBERS;
  }

  private static int members(DataType type) {
    return type.memberTypes().stream().mapToInt(member -> 1 + members(member)).sum();
  }

  /** Returns the type of what stands in the place of a column that splits. */
  static DataType own(DataType type) {
    return type instanceof StructType ? DataTypes.ByteType : DataTypes.IntegerType;
  }

  /** Returns all the columns that are stored for a schema's. */
  static StructType of(StructType schema) {
    List<StructField> stored = new ArrayList<>();
    add(types(schema), stored);
    return stored.size() == schema.size() && types(schema).stream().noneMatch(PageColumns::splits)
        ? schema
        : new StructType(stored);
  }

  private static void add(List<DataType> level, List<StructField> stored) {
    level.forEach(type ->
        stored.add(new StructField("c" + stored.size(), splits(type) ? own(type) : type, true)));
    level.stream().filter(PageColumns::splits).forEach(type -> add(type.memberTypes(), stored));
  }

  /** Returns how far a member at any depth lies from a level's first, or -1 if it is in a row. */
  static int position(List<DataType> level, List<Integer> path) {
    int place = path.getFirst();
    if (path.size() == 1) {
      return place;
    }
    return splits(level.get(place))
        ? firstMember(level, place)
            + position(level.get(place).memberTypes(), path.subList(1, path.size()))
        : -1;
  }

  /** Returns how far the members of one of a level's columns lie from the level's first. */
  static int firstMember(List<DataType> level, int position) {
    return level.size()
        + level.stream()
            .limit(position)
            .filter(PageColumns::splits)
            .mapToInt(PageColumns::members)
            .sum();
  }
}
