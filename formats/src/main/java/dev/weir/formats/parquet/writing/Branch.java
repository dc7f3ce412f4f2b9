package dev.weir.formats.parquet.writing;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A column to be written, or a part of one. Lists and maps have the standard three levels.
 *
 * @param groups the elements of the schema that come before those of its members
 * @param inner the place of its members' parent
 * @param leaf how it is stored, if it has no members
 */
record Branch(
    Member layout,
    boolean nullable,
    List<SchemaElement> groups,
    ColumnType.Place inner,
    List<Branch> members,
    @Nullable ColumnType leaf) {
  static Branch of(StructField field, ColumnType.Place parent) {
    DataType type = field.dataType();
    if (!type.kind().isNested()) {
      ColumnType leaf = ColumnType.of(field, parent);
      return new Branch(
          Member.of(type),
          field.nullable(),
          List.of(leaf.element()),
          leaf.place(),
          List.of(),
          leaf);
    }
    List<StructField> fields =
        switch (type) {
          case ArrayType array -> List.of(new StructField("element", array.elementType(), true));
          case MapType map ->
              List.of(
                  new StructField("key", map.keyType(), false),
                  new StructField("value", map.valueType(), true));
          default -> ((StructType) type).fields().stream().map(StructField::asNullable).toList();
        };
    if (fields.isEmpty()
        || fields.stream().map(StructField::name).distinct().count() < fields.size()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "Parquet cannot hold `"
              + field.name()
              + "`, a struct with no fields or with two of one name.");
    }
    SchemaElement group =
        new SchemaElement(field.name())
            .setRepetition_type(
                field.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    List<SchemaElement> groups = new ArrayList<>(List.of(group));
    if (!(type instanceof StructType)) {
      boolean isList = type instanceof ArrayType;
      group
          .setNum_children(1)
          .setConverted_type(isList ? ConvertedType.LIST : ConvertedType.MAP)
          .setLogicalType(
              isList
                  ? LogicalType.LIST(new ListType())
                  : LogicalType.MAP(new org.apache.parquet.format.MapType()));
      groups.add(
          new SchemaElement(isList ? "list" : "key_value")
              .setRepetition_type(FieldRepetitionType.REPEATED));
    }
    groups.getLast().setNum_children(fields.size());
    ColumnType.Place inner =
        groups.size() == 1 ? parent.child(group) : parent.child(group).child(groups.getLast());
    return new Branch(
        Member.of(type),
        field.nullable(),
        groups,
        inner,
        fields.stream().map(member -> of(member, inner)).toList(),
        null);
  }

  /** Gives it and its members the ids that their paths have. */
  void number(List<String> parent, Map<List<String>, Integer> ids) {
    SchemaElement own = groups.getFirst();
    Integer id = ids.get(Stream.concat(parent.stream(), Stream.of(own.getName())).toList());
    if (id != null) {
      own.setField_id(id);
    }
    members.forEach(member -> member.number(inner.path(), ids));
  }

  boolean repeats() {
    return groups.size() > 1;
  }

  Stream<SchemaElement> elements() {
    return Stream.concat(groups.stream(), members.stream().flatMap(Branch::elements));
  }

  Stream<ColumnType> leaves() {
    return leaf != null ? Stream.of(leaf) : members.stream().flatMap(Branch::leaves);
  }
}
