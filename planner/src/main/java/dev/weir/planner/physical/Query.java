package dev.weir.planner.physical;

import dev.weir.expressions.table.Table;
import java.util.List;

/**
 * A plan, with the tables that fill its scans' slots.
 *
 * @param sql the statement that it was made from, or empty
 */
public record Query(PlanNode root, List<Table> tables, String sql, long planningNanos) {
  public Query(PlanNode root, List<Table> tables) {
    this(root, tables, "", 0);
  }

  public Query withTables(List<Table> others) {
    return new Query(root, others, sql, planningNanos);
  }
}
