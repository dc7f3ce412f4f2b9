import org.jspecify.annotations.NullMarked;

/** Logical plans, SQL, analysis and optimisation. */
@NullMarked
module dev.weir.planner {
  requires transitive dev.weir.tables;
  requires org.antlr.antlr4.runtime;

  exports dev.weir.planner to
      dev.weir;
  exports dev.weir.planner.analysis to
      dev.weir;
  exports dev.weir.planner.changes to
      dev.weir;
  exports dev.weir.planner.logical to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.planner.physical to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.planner.sql to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.planner.syntax to
      dev.weir,
      dev.weir.runtime;
}
