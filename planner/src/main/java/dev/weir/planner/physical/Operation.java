package dev.weir.planner.physical;

import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.JoinInequality;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.PartitionFunction;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.tables.ScanAccess;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link PlanNode} does. Keys and arguments are columns of the input, so the planner puts a
 * {@link Project} under an operation on expressions. Scans, ranges, filters, projections, limits
 * and unions keep their input's order.
 */
public sealed interface Operation extends Serializable {
  /** How an operation takes the rows of one input. Pipelines end where an input is held. */
  enum InputUse {
    STREAMED,
    /** Streamed unless what is measured at run time says otherwise. */
    USUALLY_STREAMED,
    /** Held unless what is measured at run time says otherwise. */
    USUALLY_HELD,
    HELD;

    public boolean isPlannedToStream() {
      return this == STREAMED || this == USUALLY_STREAMED;
    }
  }

  InputUse use(int input);

  /** Has no input. */
  sealed interface Source extends Operation {
    @Override
    default InputUse use(int input) {
      throw new IndexOutOfBoundsException(input);
    }
  }

  /** Works on one batch at a time, and keeps no rows. */
  sealed interface Streaming extends Operation {
    @Override
    default InputUse use(int input) {
      return InputUse.STREAMED;
    }
  }

  /** Takes all of its one input before it gives a row. */
  sealed interface Blocking extends Operation {
    /**
     * Returns the columns whose equal values must meet in one task of a cluster; with none, all
     * rows must.
     */
    List<Integer> partitionKeys();

    @Override
    default InputUse use(int input) {
      return InputUse.HELD;
    }
  }

  /** Takes one partition at a time. An input whose partitions are not whole is stored first. */
  sealed interface PartitionWise extends Operation {
    @Override
    default InputUse use(int input) {
      return InputUse.USUALLY_STREAMED;
    }
  }

  /** Returns what it computes on its rows. */
  default List<Expression> expressions() {
    return switch (this) {
      case Filter filter -> List.of(filter.condition());
      case Expand expand -> expand.projections().stream().flatMap(List::stream).toList();
      case Join join when join.residual() != null -> List.of(join.residual());
      default -> List.of();
    };
  }

  /**
   * Reads columns of the table in a slot of the {@link Query}. Literal rows are a table too.
   *
   * @param filters hints over the scan's columns, which a {@link Filter} above still applies
   * @param access the index to read through, and the hints that only a run can work out
   */
  record Scan(
      int table, String name, List<Integer> columns, List<Expression> filters, ScanAccess access)
      implements Source {
    public Scan(int table, String name, List<Integer> columns, List<Expression> filters) {
      this(table, name, columns, filters, ScanAccess.NONE);
    }
  }

  /**
   * Counts in one bigint column, or none if the schema has none, up to but not including the end.
   */
  record Range(long start, long end, long step) implements Source {}

  record Filter(Expression condition) implements Streaming {}

  record Project(List<Expression> expressions) implements Streaming {}

  /** Gives each row once through each of the projections, which have the same types. */
  record Expand(List<List<Expression>> projections) implements Streaming {}

  /**
   * Gives a row for each member of a column's array or map: the passed columns, its position, and
   * the element or the key and the value.
   *
   * @param outer whether a row that has no members is given once, with nulls
   */
  record Generate(int column, List<Integer> passed, boolean outer) implements Streaming {}

  /**
   * Gives the keys, then the calls' results. With no keys it gives exactly one row.
   *
   * @param withinPartitions whether the input is expected to have each group in one partition
   */
  record Aggregate(List<Integer> keys, List<AggregateCall> calls, boolean withinPartitions)
      implements Blocking {
    @Override
    public List<Integer> partitionKeys() {
      return keys;
    }

    @Override
    public InputUse use(int input) {
      return withinPartitions ? InputUse.USUALLY_STREAMED : InputUse.HELD;
    }
  }

  /**
   * Joins the left input to the right. The runtime measures the build side, and broadcasts it or
   * shuffles both whatever was expected.
   *
   * @param residual what else a pair must satisfy, over the left columns followed by the right
   * @param inequalities up to two that the residual implies, which make it a range join
   * @param output the result, as positions among the left columns followed by the right; for {@link
   *     JoinType#EXISTENCE}, among the left columns followed by the boolean
   * @param buildLeft whether the left input is the build side, which any type of join allows
   */
  record Join(
      JoinType type,
      List<JoinKey> keys,
      @Nullable Expression residual,
      List<JoinInequality> inequalities,
      List<Integer> output,
      boolean buildLeft,
      Strategy strategy)
      implements Operation {
    /** Returns the same join, run in another way. */
    public Join as(Strategy other, boolean buildsLeft) {
      return new Join(type, keys, residual, inequalities, output, buildsLeft, other);
    }

    @Override
    public InputUse use(int input) {
      if (strategy == Strategy.COPARTITIONED) {
        return InputUse.USUALLY_STREAMED;
      }
      if (input == buildInput()) {
        return InputUse.HELD;
      }
      return strategy == Strategy.SHUFFLE || strategy == Strategy.SHUFFLE_HINTED
          ? InputUse.USUALLY_HELD
          : InputUse.USUALLY_STREAMED;
    }

    public int buildInput() {
      return buildLeft ? 0 : 1;
    }

    public PlanNode build(PlanNode node) {
      return node.inputs().get(buildInput());
    }

    public PlanNode probe(PlanNode node) {
      return node.inputs().get(1 - buildInput());
    }

    /** Returns the build side's key columns. */
    public List<Integer> buildKeys() {
      return keys.stream().map(key -> buildLeft ? key.left() : key.right()).toList();
    }

    /** Returns the scan whose table an indexed join takes the hash table or the index of. */
    public Scan indexedScan(PlanNode node) {
      PlanNode side = build(node);
      // Any projection on the way only names the columns.
      while (!side.inputs().isEmpty()) {
        side = side.inputs().getFirst();
      }
      return (Scan) side.operation();
    }

    /** What the planner expects of the build side. */
    public enum Strategy {
      /** The user asked for a broadcast, which only {@code broadcast.limit} stops. */
      BROADCAST_HINTED,
      /** It looks no larger than {@code broadcast.threshold}. */
      BROADCAST,
      SHUFFLE,
      /**
       * It is a scan of a table whose hash table is ready, or else of one whose index is searched
       * for each key.
       */
      INDEXED,
      /** The user asked for a shuffled hash join. */
      SHUFFLE_HINTED,
      /** Both inputs are hashed alike, and are joined partition by partition if those are even. */
      COPARTITIONED,
      /** Both inputs are sorted by the keys, which are in that order. The build side is held. */
      MERGE;

      public boolean isBroadcast() {
        return this == BROADCAST_HINTED || this == BROADCAST || this == INDEXED;
      }
    }
  }

  /**
   * Sorts the whole input.
   *
   * @param limit how many of the first rows to give, or {@link Long#MAX_VALUE} for all
   */
  record Sort(List<SortKey> keys, long limit) implements Blocking {
    @Override
    public List<Integer> partitionKeys() {
      return List.of();
    }
  }

  /**
   * Gives each row followed by the calls' results, sorted by the partition keys (ascending, nulls
   * first) and then by the order.
   *
   * @param rankLimit {@link Long#MAX_VALUE}; or, if every call is a row number, a rank or a dense
   *     rank, a number past which a {@link Filter} above drops rows, so that some may be dropped
   *     sooner
   */
  record Window(
      List<Integer> partitionKeys, List<SortKey> order, List<WindowCall> calls, long rankLimit)
      implements Blocking {}

  /** Skips some rows and gives the next ones, or all the rest if {@link Long#MAX_VALUE}. */
  record Limit(long offset, long limit) implements Blocking {
    @Override
    public List<Integer> partitionKeys() {
      return List.of();
    }
  }

  /** Gives each input's rows in turn. The inputs have the same types. */
  record Union() implements Operation {
    @Override
    public InputUse use(int input) {
      return InputUse.STREAMED;
    }
  }

  /** Distributes rows into some partitions or, given 0, as many as their measured size needs. */
  record Exchange(Distribution distribution, List<SortKey> keys, int partitions)
      implements Operation {
    @Override
    public InputUse use(int input) {
      return InputUse.HELD;
    }

    public List<Integer> columns() {
      return keys.stream().map(SortKey::column).toList();
    }
  }

  /** Merges partitions into at most some number, without moving rows. */
  record Coalesce(int partitions) implements Operation {
    @Override
    public InputUse use(int input) {
      return InputUse.STREAMED;
    }
  }

  record SortWithinPartitions(List<SortKey> keys) implements PartitionWise {}

  record MapPartitions(PartitionFunction function) implements PartitionWise {}

  /**
   * Gives its first input, unless the second has a row: some keys, and how many rows have them.
   *
   * @param side what the error calls the first input
   */
  record RequireUnique(String side) implements Operation {
    @Override
    public InputUse use(int input) {
      return input == 0 ? InputUse.STREAMED : InputUse.HELD;
    }
  }
}
