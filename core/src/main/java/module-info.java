import org.jspecify.annotations.NullMarked;

/** Data types, schemas, errors, settings, cancellation and counters. */
@NullMarked
module dev.weir.core {
  requires static transitive org.jspecify;

  exports dev.weir.core;
  exports dev.weir.errors;
  exports dev.weir.types;
}
