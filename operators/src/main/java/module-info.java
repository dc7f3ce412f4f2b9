import org.jspecify.annotations.NullMarked;

/** Aggregation, joins, sorting and the other operators. */
@NullMarked
module dev.weir.operators {
  requires transitive dev.weir.expressions;
  requires transitive dev.weir.shuffle;
  requires com.carrotsearch.hppc;

  exports dev.weir.operators;
  exports dev.weir.operators.aggregate;
  exports dev.weir.operators.exchange;
  exports dev.weir.operators.join;
  exports dev.weir.operators.simple;
  exports dev.weir.operators.sort;
  exports dev.weir.operators.window;
}
