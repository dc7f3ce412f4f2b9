import org.jspecify.annotations.NullMarked;

/** Aggregation, joins, sorting and the other operators. */
@NullMarked
module dev.weir.operators {
  requires transitive dev.weir.expressions;
  requires transitive dev.weir.shuffle;
  requires com.carrotsearch.hppc;

  exports dev.weir.operators to
      dev.weir.runtime;
  exports dev.weir.operators.aggregate to
      dev.weir.runtime;
  exports dev.weir.operators.exchange to
      dev.weir.runtime;
  exports dev.weir.operators.filter to
      dev.weir.runtime;
  exports dev.weir.operators.join to
      dev.weir.runtime,
      dev.weir.tables;
  exports dev.weir.operators.join.merge to
      dev.weir.runtime;
  exports dev.weir.operators.parallel to
      dev.weir.runtime;
  exports dev.weir.operators.simple to
      dev.weir.runtime;
  exports dev.weir.operators.sort to
      dev.weir.runtime;
  exports dev.weir.operators.window to
      dev.weir.runtime;
}
