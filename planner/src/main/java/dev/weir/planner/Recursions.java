package dev.weir.planner;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Recursion;
import dev.weir.planner.physical.Query;
import dev.weir.planner.physical.RecursiveTable;
import dev.weir.tables.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes the recursive queries out of a plan, which then scans them as tables, and plans their parts
 * alone.
 */
final class Recursions {
  /** Plans some columns of a plan as a query of its own. */
  interface Parts {
    Query plan(LogicalPlan plan, List<ColumnRef> columns);
  }

  private final Parts parts;
  private final Settings settings;

  /** The most rows that any use of each needs. */
  private final Map<Recursion, Long> wanted = new HashMap<>();

  private final Map<Recursion, RecursiveTable> planned = new HashMap<>();

  /** The tables of all the parts. */
  private final List<Table> slots = new ArrayList<>();

  Recursions(Parts parts, Settings settings) {
    this.parts = parts;
    this.settings = settings;
  }

  LogicalPlan detach(LogicalPlan plan) {
    noteWanted(plan, Long.MAX_VALUE);
    return wanted.isEmpty() ? plan : replace(plan);
  }

  /** As in Spark, a LIMIT ends a recursion that nothing else would. */
  private void noteWanted(LogicalPlan plan, long rows) {
    Planning.step();
    if (plan instanceof LogicalPlan.Recursive recursive) {
      wanted.merge(recursive.recursion(), rows, Math::max);
      return;
    }
    long needed =
        switch (plan) {
          case LogicalPlan.Limit limit -> {
            long taken = Math.min(limit.limit(), rows);
            yield taken + Math.min(limit.offset(), Long.MAX_VALUE - taken);
          }
          case LogicalPlan.Extend _,
              LogicalPlan.Shared _,
              LogicalPlan.Union _,
              LogicalPlan.Hint _,
              LogicalPlan.Note _,
              LogicalPlan.Cached _ ->
              rows;
          default -> Long.MAX_VALUE;
        };
    for (LogicalPlan input : plan.inputs()) {
      noteWanted(input, needed);
    }
  }

  private LogicalPlan replace(LogicalPlan plan) {

    return plan instanceof LogicalPlan.Recursive recursive
        ? new LogicalPlan.Scan(
            planned.computeIfAbsent(recursive.recursion(), _ -> table(recursive)),
            recursive.columns())
        : Plans.mapInputs(plan, this::replace);
  }

  private RecursiveTable table(LogicalPlan.Recursive plan) {
    Recursion recursion = plan.recursion();
    return new RecursiveTable(
        recursion,
        part(plan.anchor(), plan.first()),
        part(plan.step(), plan.next()),
        recursion.levels() > 0 ? recursion.levels() : settings.get(Settings.RECURSION_LIMIT),
        requireNonNull(wanted.get(recursion)));
  }

  private RecursiveTable.Part part(LogicalPlan plan, List<ColumnRef> columns) {
    Query query = parts.plan(plan, columns);
    slots.addAll(query.tables());
    return new RecursiveTable.Part(
        query.root(), slots.size() - query.tables().size(), query.tables().size());
  }

  /** Returns the tables of the plan that was detached, and after them those of the parts. */
  List<Table> withParts(List<Table> own) {
    return planned.isEmpty()
        ? own
        : Plans.joined(
            own.stream()
                .map(table ->
                    table instanceof RecursiveTable recursive
                        ? recursive.movedBy(own.size())
                        : table)
                .toList(),
            slots);
  }
}
