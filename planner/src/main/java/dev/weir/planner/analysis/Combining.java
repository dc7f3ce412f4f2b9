package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.analysis.Field.Visibility;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Lineage;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Analyses joins and unions. */
record Combining(ColumnIds ids, Constants constants) {
  Relation join(Relation left, Relation right, QueryTree.Join join) {
    List<Field> leftFields = entering(left);
    List<Field> rightFields = entering(right);
    JoinType type = join.type();
    List<Field> fields = new ArrayList<>();
    Extension merged = new Extension(ids);
    Set<Origin> hidden = new HashSet<>();
    Expression condition;
    if (join.criteria() instanceof Criteria.On(Term term)) {
      Scope both =
          new Scope(Stream.concat(leftFields.stream(), rightFields.stream()).toList(), false);
      condition = new TermResolver(both, constants, "in a join").condition(term);
    } else {
      Scope leftScope = new Scope(leftFields, false);
      Scope rightScope = new Scope(rightFields, false);
      List<Expression> equalities = new ArrayList<>();
      for (String column : usingColumns(join, left, rightScope)) {
        Term name = new Term.Name(List.of(column), join.position());
        Field first = leftScope.require(name);
        Field second = rightScope.require(name);
        equalities.add(
            join.position().locate(() -> Functions.call("=", first.column(), second.column())));
        fields.add(mergedKey(first, second, type, merged));
        hidden.addAll(List.of(first.origin(), second.origin()));
      }
      condition = Expressions.and(equalities);
    }
    addSide(leftFields, hidden, Plans.padsLeft(type), fields);
    if (Plans.givesRight(type)) {
      addSide(rightFields, hidden, Plans.padsRight(type), fields);
    }
    LogicalPlan plan =
        merged.over(new LogicalPlan.Join(left.plan(), right.plan(), type, condition));
    return new Relation(
        plan, fields, ids.count(), Math.max(left.steps(), right.steps()) + 1, new Lineage(null));
  }

  private static List<Field> entering(Relation side) {
    return side.fields().stream()
        .filter(field -> field.visibility() != Visibility.BEHIND)
        .map(field ->
            new Field(
                field.name(),
                field.qualifier(),
                field.column(),
                field.origin().joinedAs(side.lineage()),
                field.visibility()))
        .toList();
  }

  private static List<String> usingColumns(QueryTree.Join join, Relation left, Scope right) {
    if (join.criteria() instanceof Criteria.Using(List<String> columns)) {
      return columns;
    }
    return left.visible().stream()
        .map(Field::name)
        .filter(name -> !right.matches(new Term.Name(List.of(name), join.position())).isEmpty())
        .toList();
  }

  /** Returns the one column that stands for a USING column of both sides. */
  private static Field mergedKey(Field left, Field right, JoinType type, Extension merged) {
    if (type == JoinType.FULL_OUTER) {
      Expression either =
          Functions.call("coalesce", left.column().asNullable(), right.column().asNullable());
      return Field.of(left.name(), merged.column(either, left.name()));
    }
    Field kept = type == JoinType.RIGHT_OUTER ? right : left;
    return new Field(kept.name(), null, kept.column(), kept.origin(), Visibility.VISIBLE);
  }

  private static void addSide(
      List<Field> side, Set<Origin> hidden, boolean padded, List<Field> fields) {
    for (Field field : side) {
      Field shown = hidden.contains(field.origin()) ? field.with(Visibility.QUALIFIED) : field;
      fields.add(padded ? shown.with(field.column().asNullable()) : shown);
    }
  }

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
      // A chain of unions stays one operation, whatever its length.
      if (input.plan() instanceof LogicalPlan.Union inner && inner.columns().equals(cast)) {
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
    for (Field field : names) {
      int at = fields.size();
      boolean nullable = rows.stream().anyMatch(row -> row.get(at).nullable());
      fields.add(field.with(ids.column(field.name(), types.get(at), nullable)));
    }
    LogicalPlan union =
        new LogicalPlan.Union(plans, fields.stream().map(Field::column).toList(), values);
    return new Relation(union, fields, ids.count(), steps, new Lineage(first.lineage()));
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
}
