package dev.weir.formats.parquet;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.formats.FieldNames;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a scan's filters ask of statistics. A field of structs that they test counts as one more
 * column, after the scan's own.
 *
 * @param columns the scan's columns, and then those fields
 * @param paths for each, the place of its column in the scan and the names that lead to it
 * @param mayPass a {@link BoundsCondition} on them
 */
record Pruning(StructType columns, List<Path> paths, Expression mayPass) implements Serializable {
  record Path(int place, List<String> names) implements Serializable {}

  static Pruning of(StructType scanned, List<Expression> filters) {
    List<StructField> columns = new ArrayList<>(scanned.fields());
    List<Path> paths =
        new ArrayList<>(
            IntStream.range(0, scanned.size())
                .mapToObj(place -> new Path(place, List.of()))
                .toList());
    List<Expression> flat =
        filters.stream().map(filter -> flatten(filter, columns, paths)).toList();
    return new Pruning(new StructType(columns), paths, BoundsCondition.of(flat));
  }

  private static Expression flatten(Expression value, List<StructField> columns, List<Path> paths) {
    // Writers differ on whether a null struct counts among its fields' nulls.
    if (!(value instanceof Call call) || call.is(Builtin.IS_NULL)) {
      return value;
    }
    List<String> names = new ArrayList<>();
    Expression whole = call;
    while (whole instanceof Call field
        && field.is(Builtin.FIELD)
        && field.argument(0).type() instanceof StructType) {
      names.addFirst(((Literal) field.argument(1)).label());
      whole = field.argument(0);
    }
    if (!(whole instanceof ColumnRef column) || call.type().kind().isNested()) {
      return Expressions.mapArguments(call, argument -> flatten(argument, columns, paths));
    }
    Path path = new Path(column.index(), names);
    if (!paths.contains(path)) {
      paths.add(path);
      columns.add(new StructField(call.sql(), call.type(), true));
    }
    return new ColumnRef(paths.indexOf(path), call.sql(), call.type(), true);
  }

  /** Returns those of its columns whose statistics matter. */
  int[] filtered() {
    return BoundsCondition.columns(mayPass).stream().toArray();
  }

  /** Returns a file's stored column for one of them, if it has one that is within no list. */
  Footer.@Nullable Column stored(int column, Footer footer) {
    Path path = paths.get(column);
    Node node = footer.column(columns.field(path.place).name());
    for (String name : path.names) {
      if (node == null || !(node.type() instanceof StructType struct)) {
        return null;
      }
      List<String> own = List.of(struct.fieldNames());
      node = FieldNames.find(own, name).map(own::indexOf).map(node.members()::get).orElse(null);
    }
    return node == null || node.type().kind() == DataType.Kind.VOID ? null : node.leaf();
  }
}
