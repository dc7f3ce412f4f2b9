import org.jspecify.annotations.NullMarked;

/** Functions, coercion and vectorised evaluation. */
@NullMarked
module dev.weir.expressions {
  requires transitive dev.weir.vectors;
  requires java.sql;

  exports dev.weir.expressions;
  exports dev.weir.expressions.aggregate;
  exports dev.weir.expressions.decimal;
  exports dev.weir.expressions.eval;
  exports dev.weir.expressions.function;
  exports dev.weir.expressions.kernel to
      dev.weir.formats;
  exports dev.weir.expressions.relation;
  exports dev.weir.expressions.time;
  exports dev.weir.expressions.table;
  exports dev.weir.expressions.window;
  exports dev.weir.expressions.text;
}
