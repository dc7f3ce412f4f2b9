package dev.weir.planner;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.analysis.Analyzer;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalText;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.lowering.Lowering;
import dev.weir.planner.optimizer.FieldPruning;
import dev.weir.planner.optimizer.JsonPaths;
import dev.weir.planner.optimizer.Optimizer;
import dev.weir.planner.optimizer.ParameterSlots;
import dev.weir.planner.physical.Query;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import java.util.ArrayList;
import java.util.List;

/** Plans the queries of one engine. Thread-safe. */
public final class Planner {
  private final Constants constants;

  public Planner(Constants constants) {
    this.constants = constants;
  }

  /** Resolves names and types, and refuses a query that breaks a rule. */
  public Relation analyze(QueryTree query, Catalog catalog) {
    return Limits.withinStack(() -> new Analyzer(catalog, constants.forQuery()).analyze(query));
  }

  /** Analyses the query of a SQL statement that gives rows. */
  public Relation analyze(Statement.Rows statement, Catalog catalog) {
    return Limits.withinStack(
            () -> new Analyzer(catalog, constants.forQuery()).analyzeStatement(statement.query()))
        .writtenAs(statement.text());
  }

  /**
   * Returns whether a relation with slots is, given some values, the one that has them as
   * constants.
   */
  public boolean slotsChangeNothing(
      Relation withSlots, Relation withConstants, ParameterValues values) {
    return Limits.withinStack(() ->
        ParameterSlots.changeNothing(
            withSlots.plan(), withConstants.plan(), values, constants.forQuery()));
  }

  public LiftedConstants lift(Relation relation) {
    return new LiftedConstants(relation.plan(), constants.forQuery());
  }

  /**
   * Optimises a relation and says how to run it. It reads the caches that are full, and runs
   * nothing.
   */
  public Query plan(Relation relation, Settings settings) {
    return Limits.withinStack(() -> plan(relation.plan(), relation.columns(), relation, settings));
  }

  /** Plans a relation, or a part of one. */
  private Query plan(LogicalPlan plan, List<ColumnRef> columns, Relation whole, Settings settings) {
    long start = System.nanoTime();
    ColumnIds ids = new ColumnIds(whole.idCount());
    List<String> notes = new ArrayList<>();
    Estimates estimates = new Estimates();
    Recursions recursions = recursions(whole, settings);
    LogicalPlan optimized =
        optimize(recursions.detach(plan), columns, ids, estimates, notes, settings);
    Query query = new Lowering(ids, estimates, settings).lower(optimized, columns, notes);
    return new Query(
        query.root(), recursions.withParts(query.tables()), whole.sql(), System.nanoTime() - start);
  }

  private Recursions recursions(Relation whole, Settings settings) {
    return new Recursions((part, columns) -> plan(part, columns, whole, settings), settings);
  }

  /** Refuses a function whose body cannot be resolved. */
  public void check(SqlFunction function, Catalog catalog, Position position) {
    var _ =
        Limits.withinStack(() -> {
          new Analyzer(catalog, constants.forQuery()).check(function, position);
          return function;
        });
  }

  /** Returns a relation's logical plan as text, as it was analysed and then as it is optimised. */
  public String explain(Relation relation, Settings settings) {
    return Limits.withinStack(() ->
        "== Analyzed Logical Plan ==\n"
            + LogicalText.of(relation.plan(), relation.columns())
            + "\n== Optimized Logical Plan ==\n"
            + LogicalText.of(
                optimize(
                    recursions(relation, settings).detach(relation.plan()),
                    relation.columns(),
                    new ColumnIds(relation.idCount()),
                    new Estimates(),
                    new ArrayList<>(),
                    settings),
                relation.columns()));
  }

  private LogicalPlan optimize(
      LogicalPlan given,
      List<ColumnRef> columns,
      ColumnIds ids,
      Estimates estimates,
      List<String> notes,
      Settings settings) {
    ColumnIds.hold(ids.count());
    LogicalPlan plan = Plans.bottomUp(given, step -> withoutNote(step, notes));
    return FieldPruning.apply(
        JsonPaths.share(
            Optimizer.optimize(plan, ids, constants.forQuery(), estimates, settings), ids),
        columns);
  }

  private static LogicalPlan withoutNote(LogicalPlan step, List<String> notes) {
    if (step instanceof LogicalPlan.Note(LogicalPlan input, String text)) {
      notes.add(text);
      return input;
    }
    return step;
  }
}
