package dev.weir.vectors;

import dev.weir.core.Cancellation;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The addresses of a vector and of its members at every depth, for code that walks whole values.
 */
public final class VectorTree {
  private final Member layout;
  private final VectorTree[] members;
  private final List<VectorTree> memberList;
  private final int width;
  private long values;
  private long nulls;
  private boolean inRows;

  public VectorTree(Member layout) {
    this.layout = layout;
    members = Stream.of(layout.members).map(VectorTree::new).toArray(VectorTree[]::new);
    memberList = List.of(members);
    width = layout.storage.width();
  }

  /** Shows a vector, with all that is nested in it as columns. */
  public VectorTree open(Vector vector) {
    return open(vector, false);
  }

  private VectorTree open(Vector vector, boolean keepsRows) {
    inRows = keepsRows && layout.nested && vector.prefersRows();
    if (layout.nested && !inRows) {
      openMembers(vector, keepsRows);
    } else {
      values = vector.values();
    }
    nulls = vector.nulls();
    return this;
  }

  private void openMembers(Vector vector, boolean keepsRows) {
    Batch columns = vector.members();
    values = layout.repeats ? vector.spans() : 0;
    for (int at = 0; at < members.length; at++) {
      members[at].open(columns.column(at), keepsRows);
    }
  }

  public DataType type() {
    return layout.type;
  }

  public int width() {
    return width;
  }

  public VectorTree member(int position) {
    return members[position];
  }

  public List<VectorTree> members() {
    return memberList;
  }

  public boolean isNull(int row) {
    return nulls != 0 && Raw.getByte(nulls + row) != 0;
  }

  /** Returns the address of a value that is not nested. */
  public long value(int row) {
    return values + (long) row * width;
  }

  /** Returns the {@link Spans span} of an array or a map. */
  public long span(int row) {
    return Spans.get(values, row);
  }

  /**
   * Writes views of the row form of a vector that is in columns. Rows that share members share
   * bytes.
   */
  void join(Vector vector, long views, NestedWriter writer, Cancellation cancellation) {
    openMembers(vector, true);
    nulls = vector.nulls();
    Map<Long, Integer> firstRows = new HashMap<>();
    for (int row = 0; row < vector.size(); row++) {
      long view = views + (long) row * Views.BYTES;
      Integer first = firstRows.isEmpty() ? null : firstRows.get(span(row));
      if (isNull(row)) {
        Raw.putLong(view, 0);
        Raw.putLong(view + 8, 0);
      } else if (first != null) {
        Raw.copy(views + (long) first * Views.BYTES, view, Views.BYTES);
      } else {
        addMembers(row, writer.truncate(0));
        writer.finish(view, vector.heap());
        if (writer.size() >= RowSplitter.LEAST_SHARED) {
          cancellation.check();
          if (layout.repeats) {
            firstRows.put(span(row), row);
          }
        }
      }
    }
  }

  private void add(int row, NestedWriter writer) {
    if (isNull(row)) {
      writer.addNull();
    } else if (layout.nested && !inRows) {
      writer.begin();
      addMembers(row, writer);
    } else {
      writer.add(layout, value(row));
    }
  }

  private void addMembers(int row, NestedWriter writer) {
    long span = layout.repeats ? span(row) : Spans.of(row, 1);
    int start = Spans.start(span);
    if (members.length == 1 && members[0].nulls == 0 && !members[0].layout.nested) {
      writer.addAll(
          members[0].layout, members[0].value(start), Spans.length(span), members[0].width);
    } else {
      for (int at = start, end = start + Spans.length(span); at < end; at++) {
        for (VectorTree member : members) {
          member.add(at, writer);
        }
      }
    }
    if (layout.repeats) {
      writer.end();
    }
  }
}
