package dev.weir.formats.encoding;

import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** How rows of one schema become the bytes of a file. Thread-safe. */
public interface OutputFormat<C extends OutputFormat.Chunk> {
  /** Rows being encoded by one driver, which will lie together in a file. */
  interface Chunk {
    /** Encodes the rows from {@code from} up to {@code to}. */
    void add(Batch batch, int from, int to);

    /** Returns about how much memory its rows take. */
    long bytes();

    /** Finishes the encoding, while other drivers can still use the file. */
    default void seal() {}

    /** Forgets its rows. */
    void clear();
  }

  /** A chunk whose columns are in groups, which different threads can encode at once. */
  interface Columnar<C> {
    C chunk();

    int groups();

    /** Encodes one group's columns of a batch. Every group must be given the same batches. */
    void add(int group, Batch batch);

    /** Does one group's part of {@link Chunk#seal}. */
    void seal(int group);
  }

  /** One file, used by one thread at a time. */
  interface Container<C> {
    void append(C chunk) throws IOException;

    /** Writes whatever ends the file, and leaves its stream open. */
    default void finish() throws IOException {}
  }

  /** Returns how the names of its files end, as {@code .snappy.parquet}. */
  String extension();

  /** Returns the size of chunk past which nothing is gained. */
  long idealChunkBytes();

  /** Returns the memory that a chunk needs beside its rows. */
  long overheadBytes();

  C newChunk(Workspace workspace);

  /**
   * Returns a chunk for several threads to fill, if chunks are best large. Otherwise each thread
   * fills one of its own.
   *
   * @param spareBytes the memory that it may use beyond that of one chunk
   */
  default Optional<Columnar<C>> newColumnarChunk(
      Workspace workspace, int mostGroups, long spareBytes) {
    return Optional.empty();
  }

  /** Returns whether a file of many small chunks is as good as one of a few. */
  default boolean joinsSmallChunks() {
    return false;
  }

  /** Writes whatever starts a file. */
  Container<C> begin(OutputStream out) throws IOException;
}
