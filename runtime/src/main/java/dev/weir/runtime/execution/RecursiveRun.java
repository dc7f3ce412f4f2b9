package dev.weir.runtime.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.logical.Recursion;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.planner.physical.RecursiveTable;
import dev.weir.runtime.resources.RecursiveStep;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Placeholder;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.Levels;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Computes the recursive tables of a query before it starts, a level at a time. Each level is a run
 * of its own, whose memory is freed before the next and whose rows can spill.
 */
final class RecursiveRun implements AutoCloseable {
  /** So many levels in a row that each have few rows are stored as one. */
  private static final int MERGED_LEVELS = 16;

  /** A hash table of a join's input costs about as much as this many scans of it. */
  private static final int LEVELS_BEFORE_KEEPING = 8;

  private static final long FEW_ROWS = 16_384;
  private static final Table UNUSED =
      new LiteralTable("part of a recursion", new HeapBatch(new StructType()));

  /** Runs a query, which may have recursive tables of its own, and keeps its rows. */
  private final Function<Query, CachedTable> runner;

  private final Map<RecursiveTable, Levels> computed = new HashMap<>();

  /** Has a step keep its hash tables, if it can. */
  private final BiConsumer<RecursiveStep, Function<Query, CachedTable>> keeper;

  RecursiveRun(
      Function<Query, CachedTable> runner,
      BiConsumer<RecursiveStep, Function<Query, CachedTable>> keeper) {
    this.keeper = keeper;
    this.runner = runner;
  }

  /**
   * Returns the query with rows in place of its recursive tables. They last until this is closed.
   */
  Query fill(Query query) {
    if (query.tables().stream().noneMatch(RecursiveTable.class::isInstance)) {
      return query;
    }
    List<Table> tables = new ArrayList<>(query.tables());
    for (PlanNode node : query.root().all()) {
      if (node.operation() instanceof Operation.Scan scan
          && tables.get(scan.table()) instanceof RecursiveTable table) {
        if (!computed.containsKey(table)) {
          compute(table, query);
        }
        tables.set(scan.table(), requireNonNull(computed.get(table)));
      }
    }
    tables.replaceAll(table -> table instanceof Placeholder ? UNUSED : table);
    return query.withTables(tables);
  }

  private void compute(RecursiveTable table, Query query) {
    Levels all = new Levels(table.name(), table.schema());
    computed.put(table, all);

    all.add(runner.apply(table.anchor().within(query)));
    try (RecursiveStep step = new RecursiveStep(table.step().within(query))) {
      addLevels(table, step, all);
    }
  }

  private void addLevels(RecursiveTable table, RecursiveStep plan, Levels all) {
    Recursion recursion = table.recursion();
    for (int level = 1;
        all.last().estimatedRows() > 0 && all.estimatedRows() < table.wanted();
        level++) {
      if (level > table.levels()) {
        throw new WeirException(
            ErrorCode.LIMIT_EXCEEDED,
            "The recursive query `%s` still gives rows after %d levels. If its data has no cycle, write MAX RECURSION LEVEL after its name, or raise `%s`."
                .formatted(recursion.name(), table.levels(), Settings.RECURSION_LIMIT.key()));
      }
      if (level == LEVELS_BEFORE_KEEPING + 1) {
        keeper.accept(plan, runner);
      }
      Query step = plan.query();
      Table last = all.last();
      List<Table> read =
          step.tables().stream()
              .map(each ->
                  each.equals(recursion.last())
                      ? last
                      : each.equals(recursion.earlier()) ? all : each)
              .toList();
      try (CachedTable next =
          runner.apply(step.withTables(read).withParameters(step.parameters().salted(level)))) {
        mergeSmall(all);
        all.add(next);
      }
    }
  }

  /** Keeps a deep recursion from holding a page, and some heap, for each level. */
  private void mergeSmall(Levels all) {
    if (all.smallParts(FEW_ROWS) < MERGED_LEVELS) {
      return;
    }
    try (Levels small = all.split(MERGED_LEVELS)) {
      Operation scan =
          new Operation.Scan(
              0,
              small.name(),
              IntStream.range(0, small.schema().size()).boxed().toList(),
              List.of());
      all.add(
          runner.apply(
              new Query(
                  new PlanNode(
                      0,
                      scan,
                      List.of(),
                      small.schema(),
                      small.estimatedRows(),
                      Partitioning.UNKNOWN,
                      List.of(),
                      List.of(),
                      ""),
                  List.of(small))));
    }
  }

  @Override
  public void close() {
    computed.values().forEach(Levels::close);
  }
}
