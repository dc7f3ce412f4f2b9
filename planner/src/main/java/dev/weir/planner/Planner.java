package dev.weir.planner;

import dev.weir.core.Settings;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.analysis.Analyzer;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.lowering.Lowering;
import dev.weir.planner.optimizer.Optimizer;
import dev.weir.planner.physical.Query;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.QueryTree;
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

  /**
   * Optimises a relation and says how to run it.
   *
   * @param fillCaches whether to fill the caches that it reads and that are still empty, rather
   *     than plan the work that they stand for
   */
  public Query plan(Relation relation, Settings settings, boolean fillCaches) {
    return Limits.withinStack(() -> {
      ColumnIds ids = new ColumnIds(relation.idCount());
      List<String> notes = new ArrayList<>();
      LogicalPlan plan = Plans.bottomUp(relation.plan(), step -> withoutNote(step, notes));
      LogicalPlan optimized =
          Optimizer.optimize(plan, ids, constants.forQuery(), settings, fillCaches);
      return new Lowering(ids, settings).lower(optimized, relation.columns(), notes);
    });
  }

  private static LogicalPlan withoutNote(LogicalPlan step, List<String> notes) {
    if (step instanceof LogicalPlan.Note(LogicalPlan input, String text)) {
      notes.add(text);
      return input;
    }
    return step;
  }
}
