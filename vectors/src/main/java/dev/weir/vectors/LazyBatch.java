package dev.weir.vectors;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A batch that makes each column the first time it is asked for. */
public abstract class LazyBatch implements Batch {
  private final Workspace workspace;
  private @Nullable Vector[] vectors = new Vector[0];
  private long[] loadedIn = new long[0];
  private long generation = 1;
  private int size;

  protected LazyBatch(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Fills a vector with all the rows of a column. */
  protected abstract void load(int column, Vector into);

  /** Moves on to other rows, and forgets the columns made so far. */
  protected final void reset(int rows) {
    size = rows;
    generation++;
  }

  protected final boolean isLoaded(int column) {
    return column < loadedIn.length && loadedIn[column] == generation;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final Vector column(int column) {
    if (column >= vectors.length) {
      vectors = Arrays.copyOf(vectors, columnCount());
      loadedIn = Arrays.copyOf(loadedIn, columnCount());
    }
    Vector vector = vectors[column];
    if (vector == null) {
      vector = new Vector(type(column), workspace);
      vectors[column] = vector;
    }
    if (loadedIn[column] != generation) {
      load(column, vector);
      loadedIn[column] = generation;
    }
    return vector;
  }
}
