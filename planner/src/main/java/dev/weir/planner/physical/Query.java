package dev.weir.planner.physical;

import dev.weir.expressions.table.Table;
import java.util.List;

/** A plan, with the tables that fill its scans' slots. */
public record Query(PlanNode root, List<Table> tables) {
  public Query withTables(List<Table> others) {
    return new Query(root, others);
  }
}
