package dev.weir.session.files;

import dev.weir.core.FieldNames;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.ReadFromFiles;
import dev.weir.tables.Schemas;
import dev.weir.tables.Table;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a table under the schema that its reader was given. Columns, and the fields of structs at
 * any depth, are matched by name in any case and then cast. Those that the table lacks are null.
 */
public final class GivenSchema {
  private GivenSchema() {}

  /** As in Spark, the keys of folders that the schema does not name follow its own columns. */
  public static QueryTree withFolderKeys(Table stored, @Nullable StructType schema) {
    if (schema == null || !(stored instanceof ReadFromFiles files)) {
      return apply(stored, schema);
    }
    List<String> named = List.of(schema.fieldNames());
    Stream<StructField> others =
        files.folderKeys().stream().filter(key -> FieldNames.find(named, key.name()).isEmpty());
    return apply(stored, new StructType(Stream.concat(schema.fields().stream(), others).toList()));
  }

  public static QueryTree apply(Table stored, @Nullable StructType schema) {
    if (schema == null
        || stored
            .schema()
            .fields()
            .equals(schema.fields().stream().map(StructField::asNullable).toList())) {
      return new QueryTree.Stored(stored);
    }
    List<Term> columns =
        Schemas.match(
            stored.schema(),
            schema,
            (at, field) ->
                as(field, new Term.Name(List.of(stored.schema().field(at).name()), Position.NONE)),
            field -> as(field, new Term.Constant(Literal.NULL, Position.NONE)));
    return new QueryTree.Select(new QueryTree.Stored(arrange(stored, schema)), columns, null);
  }

  private static Term as(StructField field, Term value) {
    return new Term.Alias(
        new Term.Cast(value, field.dataType(), false, Position.NONE), field.name(), Position.NONE);
  }

  /** Returns a table whose columns can be cast to those of a schema. */
  static Table arrange(Table stored, StructType schema) {
    Table table = stored;
    List<String> names = List.of(stored.schema().fieldNames());
    for (StructField field : schema.fields()) {
      String name = FieldNames.find(names, field.name()).orElse(null);
      if (name != null) {
        table = arrange(table, names.indexOf(name), field.dataType());
      }
    }
    return table;
  }

  /** A cast takes fields by position, so the table must first give them in the order wanted. */
  private static Table arrange(Table table, int column, DataType wanted) {
    StructField own = table.schema().field(column);
    DataType arranged = arranged(own.dataType(), wanted);
    if (arranged.simpleString().equals(own.dataType().simpleString())) {
      return table;
    }
    Table narrowed = table.narrowed(column, arranged);
    if (!narrowed.schema().field(column).dataType().equals(arranged)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "Column `%s` of %s is %s, and cannot be read as %s. Read it as it is, and select its fields."
              .formatted(own.name(), table.name(), own.dataType(), wanted));
    }
    return narrowed;
  }

  /**
   * Returns a type whose structs have the wanted fields, in the names and types that are stored.
   */
  private static DataType arranged(DataType own, DataType wanted) {
    if (!own.kind().isNested() || own.kind() != wanted.kind()) {
      return own;
    } else if (own instanceof StructType struct) {
      return new StructType(
          Schemas.match(
              struct,
              (StructType) wanted,
              (at, field) -> arranged(struct.field(at), field),
              StructField::asNullable));
    }
    DataType first = arranged(own.memberTypes().getFirst(), wanted.memberTypes().getFirst());
    return own instanceof ArrayType
        ? new ArrayType(first)
        : new MapType(first, arranged(own.memberTypes().getLast(), wanted.memberTypes().getLast()));
  }

  private static StructField arranged(StructField own, StructField wanted) {
    return new StructField(own.name(), arranged(own.dataType(), wanted.dataType()), true);
  }
}
