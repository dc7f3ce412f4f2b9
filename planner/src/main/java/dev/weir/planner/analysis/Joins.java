package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.decorrelation.Laterals;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.Guards;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Field.Visibility;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Lineage;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Analyses joins. */
record Joins(Analyzer analyzer) {
  static final String CLAUSE = "in a join";

  Relation join(Relation left, Relation right, QueryTree.Join join) {
    ColumnIds ids = analyzer.ids();
    Deferred deferred = new Deferred(ids);
    List<Field> leftFields = entering(left);
    List<Field> rightFields = entering(right);
    JoinType type = join.type();
    List<Field> fields = new ArrayList<>();
    Extension merged = new Extension(ids);
    Set<Origin> hidden = new HashSet<>();
    Expression condition;
    Criteria.AsOf asOf = join.criteria() instanceof Criteria.AsOf nearest ? nearest : null;
    Criteria criteria = asOf == null ? join.criteria() : asOf.candidates();
    if (criteria instanceof Criteria.On(Term term)) {
      Scope both =
          new Scope(Stream.concat(leftFields.stream(), rightFields.stream()).toList(), false);
      // A guard may read the other side, which no subquery of a full join can.
      Guards guards = new Guards(type != JoinType.FULL_OUTER);
      condition =
          new TermResolver(analyzer, Clause.of(CLAUSE, both, deferred), guards).condition(term);
    } else {
      Scope leftScope = new Scope(leftFields, false);
      Scope rightScope = new Scope(rightFields, false);
      List<Expression> comparisons = new ArrayList<>();
      List<String> columns = usingColumns(criteria, join.position(), left, rightScope);
      for (String column : columns) {
        String operator = asOf != null && comparisons.size() == columns.size() - 1 ? ">=" : "=";
        Term name = new Term.Name(List.of(column), join.position());
        // As in Spark, a natural join takes the first of the left columns that share a name.
        Field first =
            criteria instanceof Criteria.Natural
                ? leftScope.matches(name).getFirst()
                : leftScope.require(name);
        Field second = rightScope.require(name);
        comparisons.add(
            join.position()
                .locate(() -> Functions.call(operator, first.column(), second.column())));
        fields.add(mergedKey(first, second, type, merged));
        hidden.addAll(List.of(first.origin(), second.origin()));
      }
      condition = Expressions.and(comparisons);
    }
    addSide(leftFields, hidden, Plans.padsLeft(type), fields);
    if (Plans.givesRight(type)) {
      addSide(rightFields, hidden, Plans.padsRight(type), fields);
    }
    LogicalPlan.Join pairs = new LogicalPlan.Join(left.plan(), right.plan(), type, condition);
    if (asOf != null && (join.right() instanceof QueryTree.Lateral || deferred.isRead(condition))) {
      throw join.position()
          .error(
              ErrorCode.UNSUPPORTED,
              "An ASOF join can have neither a LATERAL side nor a subquery in its condition.");
    }
    LogicalPlan plan =
        merged.over(
            asOf == null
                ? plan(pairs, deferred, join)
                : new AsOfJoin(analyzer, pairs, join.position()).plan(asOf.tolerance()));
    return new Relation(
        plan, fields, ids.count(), Math.max(left.steps(), right.steps()) + 1, new Lineage(null));
  }

  /** Puts each subquery of the condition on the side that it reads, if it reads only one. */
  private LogicalPlan plan(LogicalPlan.Join join, Deferred deferred, QueryTree.Join written) {
    boolean lateral = written.right() instanceof QueryTree.Lateral;
    if (lateral && Plans.padsLeft(join.type())) {
      throw written
          .position()
          .error(ErrorCode.INVALID_QUERY, "A LATERAL subquery cannot follow a RIGHT or FULL join.");
    }
    Expression condition = join.condition();
    if (!deferred.isRead(condition)) {
      return lateral ? Laterals.plan(join, analyzer.ids()) : join;
    }
    if (join.type() == JoinType.INNER) {
      return deferred.filter(
          Laterals.plan(LogicalPlan.Join.cross(join.left(), join.right()), analyzer.ids()),
          condition,
          Rewrite.NONE);
    }
    Set<Integer> leftIds = Plans.columnIds(join.left());
    Set<Integer> rightIds = Plans.columnIds(join.right());
    List<ColumnRef> onLeft = new ArrayList<>();
    List<ColumnRef> onRight = new ArrayList<>();
    List<ColumnRef> onBoth = new ArrayList<>();
    Plans.forEachColumn(
        List.of(condition),
        column -> {
          Set<Integer> read = deferred.sources(column);
          (Collections.disjoint(read, rightIds)
                  ? onLeft
                  : Collections.disjoint(read, leftIds) ? onRight : onBoth)
              .add(column);
        });
    if (onBoth.isEmpty()) {
      List<LogicalPlan> sides =
          List.of(
              deferred.attach(join.left(), onLeft, Rewrite.NONE),
              deferred.attach(join.right(), onRight, Rewrite.NONE));
      return Laterals.plan((LogicalPlan.Join) join.withInputs(sides), analyzer.ids());
    }
    if (join.type() == JoinType.FULL_OUTER) {
      throw written
          .position()
          .error(
              ErrorCode.UNSUPPORTED,
              "A subquery that reads both sides of a FULL join is not supported.");
    }
    // The whole condition becomes a filter on the other side, for each row of the side that is
    // kept.
    List<LogicalPlan> sides =
        join.type() == JoinType.RIGHT_OUTER ? join.inputs().reversed() : join.inputs();
    JoinType type = join.type() == JoinType.RIGHT_OUTER ? JoinType.LEFT_OUTER : join.type();
    return Laterals.plan(
        new LogicalPlan.Join(
            sides.getFirst(),
            deferred.filter(sides.getLast(), condition, Rewrite.NONE),
            type,
            Literal.TRUE),
        analyzer.ids());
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

  private static List<String> usingColumns(
      Criteria criteria, Position position, Relation left, Scope right) {
    if (criteria instanceof Criteria.Using(List<String> columns)) {
      return columns;
    }
    return left.visible().stream()
        .map(Field::name)
        .filter(name -> !right.matches(new Term.Name(List.of(name), position)).isEmpty())
        .distinct()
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
    return new Field(kept.name(), List.of(), kept.column(), kept.origin(), Visibility.VISIBLE);
  }

  private static void addSide(
      List<Field> side, Set<Origin> hidden, boolean padded, List<Field> fields) {
    for (Field field : side) {
      Field shown = hidden.contains(field.origin()) ? field.with(Visibility.QUALIFIED) : field;
      fields.add(padded ? shown.with(field.column().asNullable()) : shown);
    }
  }
}
