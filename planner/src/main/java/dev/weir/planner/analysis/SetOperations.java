package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.scope.Field;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Lineage;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Analyses UNION, INTERSECT and EXCEPT. */
record SetOperations(ColumnIds ids) {
  Relation union(List<Relation> inputs, Position position) {
    List<List<Expression>> rows = new ArrayList<>();
    for (Relation input : inputs) {
      rows.add(input.visible().stream().<Expression>map(Field::column).toList());
    }
    Relation first = inputs.getFirst();
    List<Field> names = first.visible();
    List<DataType> types = commonTypes(rows, "input", "UNION", position);
    List<LogicalPlan> plans = new ArrayList<>();
    List<List<Expression>> values = new ArrayList<>();
    int steps = 0;
    for (int at = 0; at < inputs.size(); at++) {
      Relation input = inputs.get(at);
      List<Expression> cast = cast(rows.get(at), types);
      if (input.plan() instanceof LogicalPlan.Union inner
          && inner.inputs().size() < Limits.MERGED
          && inner.columns().equals(cast)) {
        plans.addAll(inner.inputs());
        values.addAll(inner.values());
        steps = Math.max(steps, input.steps());
      } else {
        plans.add(input.plan());
        values.add(cast);
        steps = Math.max(steps, input.steps() + 1);
      }
    }
    List<Field> fields = new ArrayList<>();
    Set<ColumnRef> seen = new HashSet<>();
    for (Field field : names) {
      int at = fields.size();
      boolean nullable = rows.stream().anyMatch(row -> row.get(at).nullable());
      Field named = seen.add(field.column()) ? field : field.with(Field.Visibility.REPEATED);
      fields.add(named.with(ids.column(field.name(), types.get(at), nullable)));
    }
    LogicalPlan union =
        new LogicalPlan.Union(plans, fields.stream().map(Field::column).toList(), values);
    return first.then(union, fields, ids, steps);
  }

  /**
   * Returns the type that each column's values meet in.
   *
   * @param part what errors call one of the rows
   */
  static List<DataType> commonTypes(
      List<List<Expression>> rows, String part, String whole, Position position) {
    List<DataType> types =
        new ArrayList<>(Collections.nCopies(rows.getFirst().size(), DataTypes.NullType));
    for (int at = 0; at < rows.size(); at++) {
      List<Expression> row = rows.get(at);
      if (row.size() != types.size()) {
        throw position.error(
            ErrorCode.INVALID_QUERY,
            "In this %s, %s 1 has %d columns but %s %d has %d."
                .formatted(whole, part, types.size(), part, at + 1, row.size()));
      }
      for (int column = 0; column < types.size(); column++) {
        DataType common = Coercion.common(types.get(column), row.get(column).type());
        if (common == null) {
          throw position.error(
              ErrorCode.TYPE_MISMATCH,
              "In this %s, column %d is %s, but %s in %s %d."
                  .formatted(
                      whole, column + 1, types.get(column), row.get(column).type(), part, at + 1));
        }
        types.set(column, common);
      }
    }
    return types;
  }

  static List<Expression> cast(List<Expression> row, List<DataType> types) {
    return IntStream.range(0, row.size())
        .mapToObj(at -> Casts.cast(row.get(at), types.get(at)))
        .toList();
  }

  /** With ALL, the nth copy of a row on the left is matched with the nth on the right. */
  Relation compare(Relation left, Relation right, QueryTree.Compare operation) {
    List<DataType> types =
        commonTypes(
            List.of(List.copyOf(left.columns()), List.copyOf(right.columns())),
            "input",
            operation.intersect() ? "INTERSECT" : "EXCEPT",
            operation.position());
    List<ColumnRef> leftKeys = new ArrayList<>();
    List<ColumnRef> rightKeys = new ArrayList<>();
    LogicalPlan first = side(left, types, operation.all(), leftKeys);
    LogicalPlan second = side(right, types, operation.all(), rightKeys);
    List<Field> fields = new ArrayList<>();
    left.visible().forEach(field -> fields.add(field.with(leftKeys.get(fields.size()))));
    LogicalPlan join =
        new LogicalPlan.Join(
            first,
            second,
            operation.intersect() ? JoinType.LEFT_SEMI : JoinType.LEFT_ANTI,
            Expressions.and(Conditions.same(leftKeys, rightKeys)));
    return new Relation(
        operation.all() ? join : Reshaping.distinct(join, fields),
        fields,
        ids.count(),
        Math.max(left.steps(), right.steps()) + 1,
        new Lineage(left.lineage()));
  }

  private LogicalPlan side(
      Relation input, List<DataType> types, boolean numbered, List<ColumnRef> keys) {
    Extension computed = new Extension(ids);
    cast(input.visible().stream().<Expression>map(Field::column).toList(), types)
        .forEach(value -> keys.add(computed.column(value)));
    LogicalPlan plan = computed.over(input.plan());
    if (!numbered) {
      return plan;
    }
    LogicalPlan.Window window = LogicalPlan.Window.numbering(plan, keys, List.of(), ids);
    keys.addAll(window.columns());
    return window;
  }
}
