import org.jspecify.annotations.NullMarked;

/** Functions, coercion and vectorised evaluation. */
@NullMarked
module dev.weir.expressions {
  requires transitive dev.weir.vectors;
  requires java.sql;

  exports dev.weir.expressions to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime,
      dev.weir.tables;
  exports dev.weir.expressions.aggregate to
      dev.weir,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime;
  exports dev.weir.expressions.decimal to
      dev.weir.formats;
  exports dev.weir.expressions.eval to
      dev.weir,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime,
      dev.weir.tables;
  exports dev.weir.expressions.function to
      dev.weir,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime;
  exports dev.weir.expressions.function.aggregate to
      dev.weir,
      dev.weir.planner;
  exports dev.weir.expressions.function.logic to
      dev.weir.planner;
  exports dev.weir.expressions.function.nested to
      dev.weir,
      dev.weir.planner;
  exports dev.weir.expressions.function.numbers to
      dev.weir.planner;
  exports dev.weir.expressions.function.registry to
      dev.weir,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime;
  exports dev.weir.expressions.kernel to
      dev.weir.formats;
  exports dev.weir.expressions.relation to
      dev.weir,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime,
      dev.weir.tables;
  exports dev.weir.expressions.function.time to
      dev.weir.planner;
  exports dev.weir.expressions.text to
      dev.weir,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.planner,
      dev.weir.runtime;
  exports dev.weir.expressions.time to
      dev.weir,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.planner;
  exports dev.weir.expressions.window to
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime;

  uses dev.weir.expressions.function.FunctionFamily;
}
