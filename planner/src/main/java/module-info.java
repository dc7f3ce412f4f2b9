import org.jspecify.annotations.NullMarked;

/** Logical plans, SQL, analysis and optimisation. */
@NullMarked
module dev.weir.planner {
  requires transitive dev.weir.expressions;
  requires org.antlr.antlr4.runtime;

  exports dev.weir.planner;
  exports dev.weir.planner.analysis;
  exports dev.weir.planner.logical;
  exports dev.weir.planner.physical;
  exports dev.weir.planner.sql;
  exports dev.weir.planner.syntax;
}
