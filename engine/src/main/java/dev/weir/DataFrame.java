package dev.weir;

import dev.weir.function.FilterFunction;
import dev.weir.planner.analysis.Relation;
import dev.weir.session.Session;

/**
 * A {@link Dataset} of {@link Row}s. It adds nothing, except that each step is known to give
 * another DataFrame.
 */
public final class DataFrame extends Dataset<Row> {
  DataFrame(Session session, Relation relation) {
    super(session, relation, Encoder.ROWS);
  }

  @Override
  public RowIterator toLocalIterator() {
    return rows();
  }

  @Override
  public DataFrame filter(Column condition) {
    return (DataFrame) super.filter(condition);
  }

  @Override
  public DataFrame filter(String condition) {
    return (DataFrame) super.filter(condition);
  }

  @Override
  public DataFrame filter(FilterFunction<Row> test) {
    return (DataFrame) super.filter(test);
  }

  @Override
  public DataFrame where(Column condition) {
    return (DataFrame) super.where(condition);
  }

  @Override
  public DataFrame where(String condition) {
    return (DataFrame) super.where(condition);
  }

  @Override
  public DataFrame alias(String name) {
    return (DataFrame) super.alias(name);
  }

  @Override
  public DataFrame as(String name) {
    return (DataFrame) super.as(name);
  }

  @Override
  public DataFrame orderBy(Column... keys) {
    return (DataFrame) super.orderBy(keys);
  }

  @Override
  public DataFrame orderBy(String first, String... more) {
    return (DataFrame) super.orderBy(first, more);
  }

  @Override
  public DataFrame sort(Column... keys) {
    return (DataFrame) super.sort(keys);
  }

  @Override
  public DataFrame sort(String first, String... more) {
    return (DataFrame) super.sort(first, more);
  }

  @Override
  public DataFrame limit(long rows) {
    return (DataFrame) super.limit(rows);
  }

  @Override
  public DataFrame offset(long rows) {
    return (DataFrame) super.offset(rows);
  }

  @Override
  public DataFrame union(Dataset<?> other) {
    return (DataFrame) super.union(other);
  }

  @Override
  public DataFrame unionAll(Dataset<?> other) {
    return (DataFrame) super.unionAll(other);
  }

  @Override
  public DataFrame unionByName(Dataset<?> other) {
    return (DataFrame) super.unionByName(other);
  }

  @Override
  public DataFrame unionByName(Dataset<?> other, boolean allowMissingColumns) {
    return (DataFrame) super.unionByName(other, allowMissingColumns);
  }

  @Override
  public DataFrame intersect(Dataset<?> other) {
    return (DataFrame) super.intersect(other);
  }

  @Override
  public DataFrame intersectAll(Dataset<?> other) {
    return (DataFrame) super.intersectAll(other);
  }

  @Override
  public DataFrame except(Dataset<?> other) {
    return (DataFrame) super.except(other);
  }

  @Override
  public DataFrame exceptAll(Dataset<?> other) {
    return (DataFrame) super.exceptAll(other);
  }

  @Override
  public DataFrame dropDuplicates(String... names) {
    return (DataFrame) super.dropDuplicates(names);
  }

  @Override
  public DataFrame dropDuplicates(String[] names, Column first, Column... more) {
    return (DataFrame) super.dropDuplicates(names, first, more);
  }

  @Override
  public DataFrame sample(double fraction) {
    return (DataFrame) super.sample(fraction);
  }

  @Override
  public DataFrame sample(double fraction, long seed) {
    return (DataFrame) super.sample(fraction, seed);
  }

  @Override
  public DataFrame sample(boolean withReplacement, double fraction, long seed) {
    return (DataFrame) super.sample(withReplacement, fraction, seed);
  }

  @Override
  public DataFrame distinct() {
    return (DataFrame) super.distinct();
  }

  @Override
  public DataFrame repartition(int partitions, Column... keys) {
    return (DataFrame) super.repartition(partitions, keys);
  }

  @Override
  public DataFrame repartition(int partitions, String first, String... more) {
    return (DataFrame) super.repartition(partitions, first, more);
  }

  @Override
  public DataFrame repartition(Column... keys) {
    return (DataFrame) super.repartition(keys);
  }

  @Override
  public DataFrame repartitionByRange(int partitions, Column... keys) {
    return (DataFrame) super.repartitionByRange(partitions, keys);
  }

  @Override
  public DataFrame repartitionByRange(int partitions, String first, String... more) {
    return (DataFrame) super.repartitionByRange(partitions, first, more);
  }

  @Override
  public DataFrame repartitionByRange(Column... keys) {
    return (DataFrame) super.repartitionByRange(keys);
  }

  @Override
  public DataFrame rebalance(Column... keys) {
    return (DataFrame) super.rebalance(keys);
  }

  @Override
  public DataFrame rebalance(int partitions, Column... keys) {
    return (DataFrame) super.rebalance(partitions, keys);
  }

  @Override
  public DataFrame coalesce(int partitions) {
    return (DataFrame) super.coalesce(partitions);
  }

  @Override
  public DataFrame sortWithinPartitions(Column... keys) {
    return (DataFrame) super.sortWithinPartitions(keys);
  }

  @Override
  public DataFrame sortWithinPartitions(String first, String... more) {
    return (DataFrame) super.sortWithinPartitions(first, more);
  }

  @Override
  public DataFrame hint(String name, Object... arguments) {
    return (DataFrame) super.hint(name, arguments);
  }

  @Override
  public DataFrame cache() {
    return (DataFrame) super.cache();
  }

  @Override
  public DataFrame persist() {
    return (DataFrame) super.persist();
  }

  @Override
  public DataFrame persist(StorageLevel level) {
    return (DataFrame) super.persist(level);
  }

  @Override
  public DataFrame unpersist() {
    return (DataFrame) super.unpersist();
  }

  @Override
  public DataFrame localCheckpoint() {
    return (DataFrame) super.localCheckpoint();
  }

  @Override
  public DataFrame checkpoint() {
    return (DataFrame) super.checkpoint();
  }

  @Override
  public DataFrame[] randomSplit(double[] weights) {
    return (DataFrame[]) super.randomSplit(weights);
  }

  @Override
  public DataFrame[] randomSplit(double[] weights, long seed) {
    return (DataFrame[]) super.randomSplit(weights, seed);
  }
}
