package dev.weir.planner.changes;

import static dev.weir.planner.changes.NewValues.call;
import static dev.weir.planner.changes.NewValues.constant;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Modification;
import dev.weir.planner.syntax.Modification.Assignment;
import dev.weir.planner.syntax.Modification.Match;
import dev.weir.planner.syntax.Modification.When;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.RowAction;
import dev.weir.types.StructField;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes UPDATE, DELETE or MERGE as a query of {@link RowAction}s, whatever the table is stored in.
 * The storage says which columns identify a row, and carries out the actions.
 *
 * @param target the table's columns and the identifying ones, in any order
 * @param identity the columns that identify a row
 */
public record RowChanges(
    Statement.Modify statement,
    QueryTree target,
    List<Statement.Column> columns,
    List<StructField> identity) {
  // Names that no query would use.
  private static final String SOURCE = "the source of MERGE";
  private static final String CLAUSE = "the clause of MERGE";

  public QueryTree query() {
    QueryTree query =
        switch (statement.modification()) {
          case Modification.Update update ->
              select(
                  where(table(), update.where()),
                  true,
                  action(RowAction.UPDATE),
                  newValues().of(update.assignments(), false));
          case Modification.Delete delete ->
              select(where(table(), delete.where()), true, action(RowAction.DELETE), List.of());
          case Modification.Merge merge -> merge(merge);
        };
    return statement.with().isEmpty() ? query : new QueryTree.With(statement.with(), query);
  }

  /**
   * Returns whether a row of the target that comes twice is an error. As in Spark, it is whenever
   * MERGE has a clause for matched rows, unless that just deletes them all.
   */
  public boolean matchesOnce() {
    return statement.modification() instanceof Modification.Merge merge
        && merge.clauses().stream()
            .anyMatch(clause ->
                clause.match() == Match.MATCHED
                    && (clause.action() != RowAction.DELETE || clause.condition() != null));
  }

  /**
   * Refuses an aggregate in a value or a clause's condition, which would make the query one of all
   * its rows together.
   *
   * @param isJavaAggregate whether a function's name is that of a user's aggregate
   */
  public void requireNoAggregates(Predicate<String> isJavaAggregate) {
    Deque<Term> pending = new ArrayDeque<>(rowTerms());
    while (!pending.isEmpty()) {
      switch (pending.pop()) {
        case Term.Apply call -> {
          if (Aggregates.names().contains(call.function())
              || isJavaAggregate.test(call.function())) {
            throw call.position()
                .error(
                    ErrorCode.INVALID_QUERY,
                    "The aggregate `%s` cannot stand in UPDATE or MERGE, which work on one row at a time. Put it in a subquery."
                        .formatted(call.function()));
          }
          pending.addAll(call.arguments());
        }
        case Term.Summary summary ->
            pending.addAll(
                summary.window() == null ? List.of(summary.call()) : summary.call().arguments());
        case Term.Subquery subquery -> pending.addAll(subquery.operands());
        case Term.Lambda lambda -> pending.add(lambda.body());
        case Term.Cast cast -> pending.add(cast.operand());
        case Term.Alias alias -> pending.add(alias.operand());
        default -> {}
      }
    }
  }

  /** Returns the terms of the statement that end up in a select list. */
  private List<Term> rowTerms() {
    return switch (statement.modification()) {
      case Modification.Update update ->
          update.assignments().stream().map(Assignment::value).toList();
      case Modification.Delete _ -> List.of();
      case Modification.Merge merge ->
          merge.clauses().stream()
              .flatMap(clause ->
                  Stream.concat(
                      Stream.ofNullable(clause.condition()),
                      clause.assignments().stream().map(Assignment::value)))
              .toList();
    };
  }

  /** Refuses a MERGE, given its analysed query, in which a row could both match and not match. */
  public void check(LogicalPlan plan) {
    if (statement.modification() instanceof Modification.Merge merge
        && Plans.anyStep(
            plan,
            step ->
                step instanceof LogicalPlan.Join join
                    && join.type() == JoinType.LEFT_ANTI
                    && Expressions.isVolatile(join.condition()))) {
      throw merge
          .on()
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "The condition of MERGE must give the same answer each time.");
    }
  }

  private QueryTree table() {
    return new QueryTree.Qualified(
        target,
        statement.alias().equals(statement.table().last())
            ? statement.table().parts()
            : List.of(statement.alias()));
  }

  private NewValues newValues() {
    return new NewValues(columns, statement.alias());
  }

  private static QueryTree where(QueryTree input, @Nullable Term condition) {
    return condition == null ? input : new QueryTree.Where(input, condition);
  }

  private static Term action(RowAction action) {
    return constant(Literal.of(action.code));
  }

  private QueryTree select(QueryTree input, boolean hasTarget, Term action, List<Term> values) {
    List<Term> items = new ArrayList<>();
    for (StructField field : identity) {
      items.add(
          new Term.Alias(
              hasTarget ? name(field.name()) : constant(new Literal(null, field.dataType())),
              field.name(),
              Position.NONE));
    }
    items.add(new Term.Alias(action, "action", Position.NONE));
    for (int at = 0; at < values.size(); at++) {
      items.add(new Term.Alias(values.get(at), columns.get(at).field().name(), Position.NONE));
    }
    return new QueryTree.Select(input, items, null);
  }

  private static Term name(String column) {
    return new Term.Name(List.of(column), Position.NONE);
  }

  /**
   * Each kind of clause has a join of its own, which shows it just the columns that it may name.
   * The source is a WITH query, and so is computed once if it could give other rows the second
   * time.
   */
  private QueryTree merge(Modification.Merge merge) {
    Position position = statement.position();
    String sourceName = Objects.requireNonNullElse(merge.sourceName(), SOURCE);
    QueryTree source =
        new QueryTree.Qualified(
            new QueryTree.Named(List.of(SOURCE), position),
            merge.source() instanceof QueryTree.Named named ? named.parts() : List.of(sourceName));
    QueryTree.Criteria on = new QueryTree.Criteria.On(merge.on());
    List<QueryTree> branches = new ArrayList<>();
    for (Match match : Match.values()) {
      List<When> clauses =
          merge.clauses().stream().filter(clause -> clause.match() == match).toList();
      if (!clauses.isEmpty()) {
        QueryTree rows =
            switch (match) {
              case MATCHED -> new QueryTree.Join(source, table(), JoinType.INNER, on, position);
              case NOT_MATCHED ->
                  new QueryTree.Join(source, table(), JoinType.LEFT_ANTI, on, position);
              case NOT_MATCHED_BY_SOURCE ->
                  new QueryTree.Join(table(), source, JoinType.LEFT_ANTI, on, position);
            };
        branches.add(branch(rows, match, clauses, sourceName));
      }
    }
    return new QueryTree.With(
        List.of(new QueryTree.Aliased(merge.source(), SOURCE, null, position)),
        branches.size() == 1 ? branches.getFirst() : new QueryTree.Union(branches, position));
  }

  private QueryTree branch(QueryTree rows, Match match, List<When> clauses, String sourceName) {
    boolean hasTarget = match != Match.NOT_MATCHED;
    List<List<Term>> values = clauses.stream().map(clause -> values(clause, sourceName)).toList();
    if (clauses.getFirst().condition() == null) {
      return select(rows, hasTarget, action(clauses.getFirst().action()), values.getFirst());
    }
    List<Term> choice = new ArrayList<>();
    for (When clause : clauses) {
      choice.add(Objects.requireNonNullElse(clause.condition(), constant(Literal.TRUE)));
      choice.add(constant(Literal.of(choice.size() / 2)));
    }
    QueryTree chosen =
        new QueryTree.WithColumn(
            rows, CLAUSE, new Term.Apply("case", choice, clauses.getFirst().position()));
    return select(
        match == Match.MATCHED && matchesOnce()
            ? chosen
            : where(chosen, call("isnotnull", name(CLAUSE))),
        hasTarget,
        call(
            "coalesce",
            byClause(clauses.stream().map(clause -> action(clause.action())).toList()),
            action(RowAction.KEEP)),
        IntStream.range(0, columns.size())
            .mapToObj(at -> byClause(values.stream().map(row -> row.get(at)).toList()))
            .toList());
  }

  /** Returns the value of the clause that a row has chosen, or null. */
  private static Term byClause(List<Term> values) {
    List<Term> branches = new ArrayList<>();
    for (Term value : values) {
      branches.add(call("=", name(CLAUSE), constant(Literal.of(branches.size() / 2))));
      branches.add(value);
    }
    return new Term.Apply("case", branches, Position.NONE);
  }

  private List<Term> values(When clause, String sourceName) {
    List<Assignment> assignments = clause.assignments();
    if (assignments.isEmpty() && clause.action() != RowAction.DELETE) {
      assignments =
          columns.stream()
              .map(column -> column.field().name())
              .map(name ->
                  new Assignment(
                      new Term.Name(List.of(name), clause.position()),
                      new Term.Name(List.of(sourceName, name), clause.position())))
              .toList();
    }
    return newValues().of(assignments, clause.action() != RowAction.UPDATE);
  }
}
