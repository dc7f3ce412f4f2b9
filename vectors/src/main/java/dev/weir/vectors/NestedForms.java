package dev.weir.vectors;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Vector} of a nested type has beside its views. Its producer gives it columns, or
 * views of the row form, or some rows of another vector, and it makes the rest when asked.
 *
 * <p>Rows taken from another vector are converted here if they are some of its rows, and there if
 * they may be repeats. So a long value that many rows share is converted once.
 */
final class NestedForms {
  private final Vector owner;
  private final Workspace workspace;
  private final Selection picks;
  private final Buffer spanBuffer;
  private final Buffer nullBuffer;
  private final NestedWriter writer;
  private @Nullable RowSplitter splitter;
  private @Nullable VectorTree tree;
  private @Nullable PickedBatch picked;
  private @Nullable NestedCursor cursor;

  /** A constant's one value, which is split once however many batches it serves. */
  private @Nullable Vector single;

  private @Nullable Vector source;
  private boolean padded;
  private @Nullable Batch members;
  private long spans;
  private @Nullable LongSupplier pendingNulls;

  NestedForms(Vector owner, Workspace workspace) {
    this.owner = owner;
    this.workspace = workspace;
    picks = new Selection(workspace);
    spanBuffer = workspace.buffer();
    nullBuffer = workspace.buffer();
    writer = new NestedWriter(workspace);
  }

  void clear() {
    source = null;
    members = null;
    pendingNulls = null;
  }

  /** Forgets what depended on a constant's length. */
  void resize() {
    members = null;
  }

  void show(Batch columns, long rowSpans, @Nullable LongSupplier nulls) {
    members = columns;
    spans = rowSpans;
    pendingNulls = nulls;
  }

  /** Takes some rows of another vector; if {@code orNull}, a row of -1 is a null. */
  void link(Vector from, Selection rows, boolean orNull) {
    picks.copyOf(rows.address(), rows.size());
    source = from;
    padded = orNull;
    pendingNulls = () -> pickNulls(from.nulls());
  }

  NestedCursor cursor() {
    if (cursor == null) {
      cursor = new NestedCursor(workspace);
    }
    return cursor;
  }

  /** Returns the owner's null flags, given those that it has so far. */
  long nulls(long known) {
    long flags = pendingNulls == null ? known : pendingNulls.getAsLong();
    pendingNulls = null;
    return flags;
  }

  private long pickNulls(long from) {
    if (from == 0 && !padded) {
      return 0;
    }
    long flags = nullBuffer.ensure(picks.size());
    for (int at = 0; at < picks.size(); at++) {
      int row = picks.get(at);
      Raw.putByte(flags + at, row < 0 ? 1 : from == 0 ? 0 : Raw.getByte(from + row));
    }
    return Flags.any(flags, picks.size()) ? flags : 0;
  }

  private long pick(long from, int width, long to) {
    ValueMover mover = ValueMover.of(width);
    if (!padded) {
      mover.gather(from, width, picks.address(), picks.size(), to);
      return to;
    }
    Raw.zero(to, (long) picks.size() * width);
    for (int at = 0; at < picks.size(); at++) {
      if (picks.get(at) >= 0) {
        mover.move(from + (long) picks.get(at) * width, to + (long) at * width);
      }
    }
    return to;
  }

  /**
   * Returns whether converting all of the source may cost less than converting these rows of it.
   */
  private boolean mayRepeat(Vector from) {
    int last = -1;
    int falls = from.size() - picks.size() - 1;
    for (int at = 0; at < picks.size() && falls >= 0; at++) {
      int row = picks.get(at);
      falls = row < 0 ? 0 : row - last - 1;
      last = Math.max(last, row);
    }
    return falls < 0;
  }

  boolean hasColumns() {
    return members != null || (source != null && source.hasColumns());
  }

  boolean sourceHasRows() {
    return source != null && source.prefersRows();
  }

  Batch members(boolean fewerHelps) {
    if (members != null) {
      return members;
    }
    if (owner.encoding() == Vector.Encoding.CONSTANT) {
      linkToSingle();
    }
    Vector from = source;
    if (from != null && (from.hasColumns() || mayRepeat(from))) {
      Batch all = from.members(false);
      if (owner.type() instanceof StructType) {
        picked = picked == null ? new PickedBatch(workspace) : picked;
        members = padded ? picked.pick(all, picks) : picked.pickPresent(all, picks);
      } else {
        spans =
            pick(from.spans(), Spans.BYTES, spanBuffer.ensure((long) picks.size() * Spans.BYTES));
        members = all;
      }
      return members;
    }
    splitter = splitter == null ? new RowSplitter(Member.of(owner.type()), workspace) : splitter;
    spans = splitter.open(owner.values(), owner.size(), fewerHelps);
    members = splitter;
    return members;
  }

  private void linkToSingle() {
    if (source == null) {
      single = single == null ? new Vector(owner.type(), workspace) : single;
      Raw.copy(owner.constantValue(), single.start(1), Views.BYTES);
      var _ = single.members();
      source = single;
    }
    padded = false;
    Raw.zero(picks.start(owner.size()), 4L * owner.size());
    picks.finish(owner.size());
  }

  long spans() {
    var _ = members(true);
    return spans;
  }

  /** Writes a view of each row's row form. */
  void join(long views) {
    Vector from = source;
    if (from != null && (from.prefersRows() || mayRepeat(from))) {
      pick(from.values(), Views.BYTES, views);
      return;
    }
    tree = tree == null ? new VectorTree(Member.of(owner.type())) : tree;
    owner.heap().reset();
    tree.join(owner, views, writer, workspace.cancellation());
  }
}
