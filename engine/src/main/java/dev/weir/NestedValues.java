package dev.weir;

import dev.weir.expressions.time.Zone;
import dev.weir.objects.JavaClass;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arrays, maps and structs as callers have them: lists, maps and rows. */
final class NestedValues {
  private NestedValues() {}

  /** Returns a value of any type as a caller gets it. */
  static @Nullable Object forCaller(@Nullable Object value) {
    return forCaller(value, Zone.UTC);
  }

  /** Takes the zone in which the rows within it show timestamps. */
  static @Nullable Object forCaller(@Nullable Object value, Zone zone) {
    if (!(value instanceof NestedValue nested)) {
      return value;
    }
    List<@Nullable Object> members = nested.members();
    if (nested.type() instanceof StructType struct) {
      return new Row(members.toArray(), struct, zone);
    }
    members.replaceAll(member -> forCaller(member, zone));
    if (nested.type() instanceof ArrayType) {
      return Collections.unmodifiableList(members);
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int at = 0; at < members.size(); at += 2) {
      map.put(members.get(at), members.get(at + 1));
    }
    return Collections.unmodifiableMap(map);
  }

  /** Returns a caller's value with each row or record in it as the list of its values. */
  static @Nullable Object fromCaller(@Nullable Object value, DataType type) {
    return JavaClass.plain(value, type, part -> part instanceof Row row ? row.toArray() : part);
  }
}
