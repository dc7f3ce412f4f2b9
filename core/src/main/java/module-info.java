import org.jspecify.annotations.NullMarked;

/** Data types, schemas, errors, settings, cancellation and counters. */
@NullMarked
module dev.weir.core {
  requires static transitive org.jspecify;

  exports dev.weir.core to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.expressions,
      dev.weir.formats,
      dev.weir.memory,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.profile,
      dev.weir.runtime,
      dev.weir.s3,
      dev.weir.shuffle,
      dev.weir.spark,
      dev.weir.tables,
      dev.weir.vectors;
  exports dev.weir.errors;
  exports dev.weir.types;
}
