package dev.weir.expressions.function.lambda;

import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;

/** The values of an expression for those rows of one batch that a lambda has reached so far. */
final class KeptValues {
  private final Workspace workspace;
  private final Evaluator value;
  private final long room;
  private final VectorBuilder values;

  /** For each row, where its value is. */
  private final Picks places;

  // An element of each row that has no value yet, and for each element where its value is.
  private final Selection newcomers;
  private final Selection wanted;

  private final SelectedBatch narrowed;
  private final Vector shown;
  private long bytes;

  KeptValues(Evaluator value, DataType type, Workspace workspace) {
    this.workspace = workspace;
    this.value = value;
    room = workspace.maxValueBytes() / 16;
    values = new VectorBuilder(type, workspace);
    places = new Picks(workspace);
    newcomers = new Selection(workspace);
    wanted = new Selection(workspace);
    narrowed = new SelectedBatch(workspace);
    shown = new Vector(type, workspace);
  }

  void clear() {
    values.clear();
    places.clear();
    bytes = 0;
  }

  /**
   * Gives each element its row's value, or returns false if the values are too large to keep.
   *
   * @param rows the address of the number of each element's row
   */
  boolean gather(Batch elements, long rows, Vector into) {
    if (bytes > room) {
      return false;
    }
    int count = elements.size();
    cover(rows, count);
    long newcomersOut = newcomers.start(count);
    long wantedOut = wanted.start(count);
    int found = 0;
    for (int at = 0; at < count; at++) {
      long place = places.address(Raw.getInt(rows + 4L * at));
      if (Raw.getInt(place) == PickedBatch.NONE) {
        Raw.putInt(place, values.size() + found);
        Raw.putInt(newcomersOut + 4L * found++, at);
      }
      Raw.putInt(wantedOut + 4L * at, Raw.getInt(place));
    }
    if (found > 0 && !add(narrowed.select(elements, newcomers.finish(found)), rows)) {
      return false;
    }
    into.gather(shown, wanted.finish(count));
    return true;
  }

  private void cover(long rows, int count) {
    int last = 0;
    for (int at = 0; at < count; at++) {
      last = Math.max(last, Raw.getInt(rows + 4L * at));
    }
    places.addRepeats(PickedBatch.NONE, Math.max(0, last + 1 - places.size()));
  }

  private boolean add(Batch elements, long rows) {
    Vector fresh;
    try {
      fresh = value.evaluate(elements);
      bytes += ValueSizes.of(fresh, 0, fresh.size(), workspace.maxValueBytes());
    } catch (RuntimeException e) {
      // A caller may go on with fewer elements.
      for (int at = 0; at < newcomers.size(); at++) {
        Raw.putInt(places.address(Raw.getInt(rows + 4L * newcomers.get(at))), PickedBatch.NONE);
      }
      throw e;
    }
    if (bytes > room) {
      return false;
    }
    // The copy has its own room, and must not be stopped halfway.
    Reservation reservation = workspace.reservation();
    long ration = reservation.ration();
    reservation.ration(Long.MAX_VALUE);
    try {
      values.add(fresh, 0, fresh.size());
      values.finish(shown);
    } finally {
      reservation.ration(ration);
    }
    return true;
  }
}
