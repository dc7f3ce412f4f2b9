package dev.weir.runtime.distributed;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.operators.Tasks;
import dev.weir.operators.join.JoinSpec;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.TaskInput;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.graph.Operators;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tasks of a join whose sides a cluster has partitioned alike. Runs of small partitions are
 * merged. A hot one is cut on its larger side, and each slice meets all of the other.
 *
 * <p>No slice can tell whether a row of that other side matched in another. So where such rows are
 * in the result alone, one more task joins them with the hot side's distinct keys.
 */
final class ShuffledPairs {
  private record Pair(List<TaskInput.Read> left, List<TaskInput.Read> right) {
    static Pair of(boolean firstIsLeft, List<TaskInput.Read> first, List<TaskInput.Read> second) {
      return firstIsLeft ? new Pair(first, second) : new Pair(second, first);
    }

    long rows() {
      return Stream.concat(left.stream(), right.stream()).mapToLong(TaskInput.Read::rows).sum();
    }
  }

  private final Launcher launcher;
  private final PlanNode node;
  private final Operation.Join plan;
  private final Shuffled left;
  private final Shuffled right;
  private final JoinSpec spec;
  private final List<ClusterFlow.Pipeline> pipelines = new ArrayList<>();

  /** Takes a join as its tasks are to run it. */
  ShuffledPairs(
      Launcher launcher, PlanNode node, Operation.Join plan, Shuffled left, Shuffled right) {
    this.launcher = launcher;
    this.node = node;
    this.plan = plan;
    this.left = left;
    this.right = right;
    spec = Operators.spec(node, plan);
  }

  private Shuffled side(boolean isLeft) {
    return isLeft ? left : right;
  }

  /** Returns the join's rows, which are as planned if no partition was cut. */
  ClusterFlow join() {
    Settings settings = launcher.run.settings;
    long[] rows =
        IntStream.range(0, left.rows.length)
            .mapToLong(at -> left.rows[at] + right.rows[at])
            .toArray();
    long rowBytes =
        (left.rowBytes + right.rowBytes) / Math.max(1, left.totalRows() + right.totalRows());
    Tasks tasks =
        new Tasks(rows, launcher.sizes.pace(rowBytes, settings.get(Settings.ADAPTIVE_SKEW)));
    int[] starts =
        settings.get(Settings.ADAPTIVE)
            ? TaskSizes.runs(rows, tasks.taskRows())
            : Tasks.runs(rows, -1);
    List<Pair> whole = new ArrayList<>();
    Map<Boolean, List<Integer>> hot = new TreeMap<>();
    for (int run = 1; run < starts.length; run++) {
      int first = starts[run - 1];
      boolean onLeft = left.rows[first] >= right.rows[first];
      // Distinct keys decide which rows match only if there is no residual condition.
      boolean mayCut =
          spec.onlyProbes(!onLeft) || (plan.residual() == null && !plan.keys().isEmpty());
      if (starts[run] == first + 1 && mayCut && tasks.cuts(side(onLeft).rows[first]) > 1) {
        hot.computeIfAbsent(onLeft, _ -> new ArrayList<>()).add(first);
      } else {
        whole.add(
            new Pair(
                List.of(left.read(first, starts[run])), List.of(right.read(first, starts[run]))));
      }
    }
    hot.forEach((onLeft, partitions) -> cut(onLeft, partitions, tasks));
    if (!whole.isEmpty()) {
      add(Fragments.doing(node, plan), left.schema, right.schema, whole);
    }
    Counters counters = launcher.run.counters(node);
    counters.add(Counter.HOT_PARTITIONS, hot.values().stream().mapToLong(List::size).sum());
    counters.add(
        Counter.TASKS,
        pipelines.stream().mapToLong(pipeline -> pipeline.units().rows().length).sum());
    return new ClusterFlow(pipelines, 0, hot.isEmpty());
  }

  private void cut(boolean onLeft, List<Integer> partitions, Tasks tasks) {
    Shuffled hot = side(onLeft);
    Shuffled other = side(!onLeft);
    List<TaskInput.Read> slices = new ArrayList<>();
    List<TaskInput.Read> others = new ArrayList<>();
    List<Pair> pairs = new ArrayList<>();
    for (int partition : partitions) {
      others.add(other.read(partition, partition + 1));
      // Each slice of a range join sorts all of the other side, so more slices than slots would
      // only repeat that.
      long mostCuts = plan.inequalities().isEmpty() ? Long.MAX_VALUE : launcher.sizes.slots();
      for (TaskInput.Read slice :
          hot.slices(partition, Math.min(mostCuts, tasks.cuts(hot.rows[partition])))) {
        slices.add(slice);
        pairs.add(Pair.of(onLeft, List.of(slice), List.of(others.getLast())));
      }
    }
    if (spec.onlyProbes(!onLeft)) {
      add(Fragments.doing(node, plan), left.schema, right.schema, pairs);
      return;
    }
    Shuffled distinct = distinctKeys(onLeft, slices);
    List<Pair> once = List.of(new Pair(others, List.of(distinct.all())));
    List<JoinKey> keys = new ArrayList<>();
    for (JoinKey key : plan.keys()) {
      keys.add(new JoinKey(onLeft ? key.right() : key.left(), keys.size(), key.nullsMatch()));
    }
    if (!spec.givesPairs()) {
      add(
          Fragments.doing(node, join(plan.type(), keys, plan.output(), false)),
          other.schema,
          distinct.schema,
          once);
      return;
    }
    JoinType matched =
        plan.type() != JoinType.FULL_OUTER
            ? JoinType.INNER
            : onLeft ? JoinType.LEFT_OUTER : JoinType.RIGHT_OUTER;
    add(
        Fragments.doing(node, join(matched, plan.keys(), plan.output(), !onLeft)),
        left.schema,
        right.schema,
        pairs);
    List<Integer> all = IntStream.range(0, other.schema.size()).boxed().toList();
    PlanNode unmatched =
        helper(join(JoinType.LEFT_ANTI, keys, all, false), other.schema, other.totalRows());
    add(unmatched, other.schema, distinct.schema, once);
    ClusterFlow.Pipeline pipeline = pipelines.removeLast();
    pipelines.add(
        new ClusterFlow.Pipeline(
            Fragments.over(padded(!onLeft), pipeline.plan()), pipeline.units(), Map.of()));
  }

  private static Operation join(
      JoinType type, List<JoinKey> keys, List<Integer> output, boolean buildLeft) {
    return new Operation.Join(type, keys, null, List.of(), output, buildLeft, Strategy.SHUFFLE);
  }

  /** Returns the keys of some slices of a side, with few repeats. */
  private Shuffled distinctKeys(boolean isLeft, List<TaskInput.Read> slices) {
    List<Integer> columns =
        plan.keys().stream().map(key -> isLeft ? key.left() : key.right()).toList();
    Shuffled side = side(isLeft);
    PlanNode leaf = Fragments.leaf(helper(plan, side.schema, 0), columns, side.totalRows());
    List<Integer> keys = IntStream.range(0, columns.size()).boxed().toList();
    TaskOutput distinct =
        new TaskOutput.Grouped(new Operation.Aggregate(keys, List.of(), false), 1);
    return launcher.shuffle(side.spread(leaf, slices, 0), distinct, node);
  }

  /** Returns what makes the join's columns of one side's, with nulls for the other's. */
  private PlanNode padded(boolean isLeft) {
    StructType own = side(isLeft).schema;
    List<Expression> values = new ArrayList<>();
    for (int position : plan.output()) {
      int column = isLeft ? position : position - left.schema.size();
      StructField field = node.schema().field(values.size());
      values.add(
          column >= 0 && column < own.size()
              ? new ColumnRef(column, field.name(), field.dataType(), own.field(column).nullable())
              : new Literal(null, field.dataType()));
    }
    return Fragments.doing(node, new Operation.Project(values));
  }

  private PlanNode helper(Operation operation, StructType schema, long rows) {
    return launcher.fragments.helper(Fragments.node(0, operation, List.of(), schema, rows), node);
  }

  /** Adds a pipeline in which each pair is a task. */
  private void add(PlanNode join, StructType first, StructType second, List<Pair> pairs) {
    PlanNode one = Fragments.leaf(helper(plan, first, 0), 0);
    PlanNode two = Fragments.leaf(helper(plan, second, 0), 0);
    ClusterFlow.Units units =
        ClusterFlow.Units.fixed(
            pairs.stream().mapToLong(Pair::rows).toArray(),
            at ->
                Map.of(
                    one.id(), new TaskInput.Frames(first, pairs.get(at).left(), 0),
                    two.id(), new TaskInput.Frames(second, pairs.get(at).right(), 0)));
    pipelines.add(new ClusterFlow.Pipeline(Fragments.over(join, one, two), units, Map.of()));
  }
}
