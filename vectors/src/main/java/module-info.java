import org.jspecify.annotations.NullMarked;

/** Column buffers, batches, the row codec, hashing and kernel specialisation. */
@NullMarked
module dev.weir.vectors {
  requires transitive dev.weir.memory;

  exports dev.weir.vectors to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.expressions,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.compose to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.expressions,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.planner,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.hash to
      dev.weir.expressions,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.heap to
      dev.weir,
      dev.weir.expressions,
      dev.weir.operators,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.packed to
      dev.weir.expressions,
      dev.weir.operators,
      dev.weir.tables;
  exports dev.weir.vectors.nested to
      dev.weir.arrow,
      dev.weir.expressions,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.rows to
      dev.weir.operators,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.stream to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta,
      dev.weir.formats,
      dev.weir.operators,
      dev.weir.runtime,
      dev.weir.shuffle,
      dev.weir.tables;
  exports dev.weir.vectors.table to
      dev.weir.operators,
      dev.weir.shuffle;
}
