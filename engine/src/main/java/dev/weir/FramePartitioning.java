package dev.weir;

import dev.weir.expressions.relation.Distribution;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.session.Session;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of {@link DataFrame} that control its partitions, and deal with hot keys by hand. */
abstract sealed class FramePartitioning extends FrameActions permits FrameReshaping {
  FramePartitioning(Session session, Relation relation) {
    super(session, relation);
  }

  private DataFrame deal(Distribution distribution, @Nullable Integer partitions, Column[] keys) {
    Term count = partitions == null ? null : functions.lit(partitions).term();
    return then(
        new QueryTree.Repartition(
            tree(), distribution, count, Stream.of(keys).map(Column::ordering).toList()));
  }

  /** Deals the rows into partitions by Spark's hash of some keys, or evenly if there are none. */
  public DataFrame repartition(int partitions, Column... keys) {
    return deal(Distribution.HASH, partitions, keys);
  }

  /** Deals the rows into partitions by the hash of named columns. */
  public DataFrame repartition(int partitions, String first, String... more) {
    return repartition(partitions, ColumnNames.columns(first, more));
  }

  /**
   * Deals the rows by some keys into {@code shuffle.partitions}, or as many as their size needs.
   */
  public DataFrame repartition(Column... keys) {
    return deal(Distribution.HASH, null, keys);
  }

  /**
   * Deals the rows into partitions of about equal size that follow one another in the order of some
   * keys. Equal keys stay together, and the rows within a partition are not sorted.
   */
  public DataFrame repartitionByRange(int partitions, Column... keys) {
    return deal(Distribution.RANGE, partitions, keys);
  }

  /** Deals the rows by ranges of named columns, ascending. */
  public DataFrame repartitionByRange(int partitions, String first, String... more) {
    return repartitionByRange(partitions, ColumnNames.columns(first, more));
  }

  /** Deals the rows by ranges into {@code shuffle.partitions}, or as many as their size needs. */
  public DataFrame repartitionByRange(Column... keys) {
    return deal(Distribution.RANGE, null, keys);
  }

  /**
   * Deals the rows into as many even partitions as their size needs. Rows with equal keys stay
   * together unless they are too many for one.
   */
  public DataFrame rebalance(Column... keys) {
    return deal(Distribution.REBALANCE, null, keys);
  }

  /** Rebalances into about some number of partitions. */
  public DataFrame rebalance(int partitions, Column... keys) {
    return deal(Distribution.REBALANCE, partitions, keys);
  }

  /**
   * Merges partitions into at most some number. No row moves, and all workers still compute them.
   */
  public DataFrame coalesce(int partitions) {
    return then(new QueryTree.Coalesce(tree(), functions.lit(partitions).term()));
  }

  /** Sorts each partition by itself. */
  public DataFrame sortWithinPartitions(Column... keys) {
    QueryTree sorted = new QueryTree.Sort(tree(), Stream.of(keys).map(Column::ordering).toList());
    return then(keys.length == 0 ? sorted : new QueryTree.WithinPartitions(sorted));
  }

  /** Sorts each partition by named columns, ascending. */
  public DataFrame sortWithinPartitions(String first, String... more) {
    return sortWithinPartitions(ColumnNames.columns(first, more));
  }

  /**
   * Replaces each partition's rows with those that a function makes of them. Several threads call
   * it at once, each for another partition. Every column of the result is nullable.
   */
  public DataFrame mapPartitions(MapPartitionsFunction function, StructType schema) {
    StructType result =
        new StructType(schema.fields().stream().map(StructField::asNullable).toList());
    return then(
        new QueryTree.MapPartitions(tree(), new BatchMapping(function, schema(), result), result));
  }

  /** Maps partitions to rows of a schema such as {@code id BIGINT, name STRING}. */
  public DataFrame mapPartitions(MapPartitionsFunction function, String schema) {
    return mapPartitions(function, Sql.schema(schema));
  }

  /**
   * Gives the planner advice, by the name of a SQL hint. The plan says why any was not followed.
   *
   * @param arguments a number of partitions, and then columns or their names
   */
  public DataFrame hint(String name, Object... arguments) {
    List<Term> terms =
        Stream.of(arguments)
            .map(argument ->
                argument instanceof String column ? functions.col(column) : functions.lit(argument))
            .map(Column::term)
            .toList();
    return then(new QueryTree.Hint(tree(), name, terms));
  }

  /**
   * Gives the most common values of some columns, each with its {@code count}, the hottest first.
   */
  public DataFrame topKeys(int keys, String first, String... more) {
    DataFrame counted = self().groupBy(first, more).count();
    List<Column> columns = counted.pinnedColumns();
    Stream<Column> order =
        Stream.concat(
            Stream.of(columns.getLast().desc()), columns.stream().limit(columns.size() - 1L));
    return counted.orderBy(order.toArray(Column[]::new)).limit(keys);
  }

  /**
   * Joins on columns that both sides have, with this side's rows of each hot key spread over some
   * salts, and the other side's rows of those keys copied to each.
   *
   * @param hotKeys has the columns too, as the result of {@link #topKeys} does
   */
  public DataFrame saltedJoin(
      DataFrame right, String[] columns, String type, DataFrame hotKeys, int salts) {
    return new HotKeyJoins(self(), right, columns, type, hotKeys).salted(salts);
  }

  /**
   * Joins on columns that both sides have, broadcasting the other side's rows of the hot keys and
   * shuffling the rest.
   *
   * @param hotKeys has the columns too, as the result of {@link #topKeys} does
   */
  public DataFrame hotKeyJoin(DataFrame right, String[] columns, String type, DataFrame hotKeys) {
    return new HotKeyJoins(self(), right, columns, type, hotKeys).split();
  }
}
