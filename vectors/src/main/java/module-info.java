import org.jspecify.annotations.NullMarked;

/** Column buffers, batches, the row codec, hashing and kernel specialisation. */
@NullMarked
module dev.weir.vectors {
  requires transitive dev.weir.memory;

  exports dev.weir.vectors;
  exports dev.weir.vectors.hash;
  exports dev.weir.vectors.heap;
  exports dev.weir.vectors.rows;
  exports dev.weir.vectors.table;
}
