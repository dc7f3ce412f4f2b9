import org.jspecify.annotations.NullMarked;

/** The contract of a table, its statistics, and tables in memory. */
@NullMarked
module dev.weir.tables {
  requires transitive dev.weir.expressions;
  requires transitive dev.weir.shuffle;
  requires com.carrotsearch.hppc;
  requires org.slf4j;

  exports dev.weir.tables to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.planner,
      dev.weir.runtime;
  exports dev.weir.tables.index to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.tables.live to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.tables.segments to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.tables.memory to
      dev.weir,
      dev.weir.runtime;
}
