package dev.weir.formats.parquet.writing;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Bytes;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorTree;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorSlice;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Takes the values of a nested column apart into the entries of its leaves, for one driver. */
final class Shredder {
  private final List<Leaf> leaves = new ArrayList<>();
  private final Part root;
  private final VectorTree tree;
  private final VectorSlice slice;

  /** A batch's entries. */
  private record Leaf(ColumnWriter writer, Bytes repetitions, Bytes definitions, Bytes values) {
    void add(int repetition, int definition) {
      repetitions.add((char) repetition);
      definitions.add((char) definition);
    }
  }

  private record Part(
      Branch branch,
      VectorTree values,
      ValueMover mover,
      int width,
      List<Part> members,
      List<Leaf> leaves) {}

  /** Takes a writer for each leaf, in order. */
  Shredder(Branch column, Iterator<ColumnWriter> writers, Workspace workspace) {
    tree = new VectorTree(column.layout());
    slice = new VectorSlice(column.layout().type, workspace);
    root = part(column, tree, writers, workspace);
  }

  private Part part(
      Branch branch, VectorTree values, Iterator<ColumnWriter> writers, Workspace workspace) {
    int first = leaves.size();
    if (branch.leaf() != null) {
      leaves.add(
          new Leaf(
              writers.next(), new Bytes(workspace), new Bytes(workspace), new Bytes(workspace)));
    }
    List<Part> members = new ArrayList<>();
    branch
        .members()
        .forEach(
            member -> members.add(part(member, values.member(members.size()), writers, workspace)));
    int width = Storage.of(branch.layout().type).width();
    return new Part(
        branch,
        values,
        ValueMover.of(width),
        width,
        members,
        List.copyOf(leaves.subList(first, leaves.size())));
  }

  void add(Vector column, int from, int to) {
    tree.open(slice.of(column, from, to));
    for (int row = 0; row < to - from; row++) {
      if (tree.isNull(row)) {
        addNothing(root, 0, 0);
      } else {
        addMembers(root, row, 0);
      }
    }
    for (Leaf leaf : leaves) {
      leaf.writer.addEntries(leaf.repetitions, leaf.definitions, leaf.values, to - from);
      List.of(leaf.repetitions, leaf.definitions, leaf.values).forEach(Bytes::clear);
    }
  }

  private static void addNothing(Part part, int repetition, int definition) {
    for (Leaf leaf : part.leaves) {
      leaf.add(repetition, definition);
    }
  }

  private void addMembers(Part part, int row, int repetition) {
    ColumnType.Place inner = part.branch.inner();
    long span = part.branch.repeats() ? part.values.span(row) : Spans.of(row, 1);
    if (Spans.length(span) == 0) {
      addNothing(part, repetition, inner.definition() - 1);
    }
    for (int at = 0; at < Spans.length(span); at++) {
      for (Part member : part.members) {
        add(
            member,
            Spans.start(span) + at,
            at == 0 ? repetition : inner.repetition(),
            inner.definition());
      }
    }
  }

  private void add(Part part, int row, int repetition, int parentDefinition) {
    boolean present = !part.values.isNull(row);
    if (present && part.members.isEmpty()) {
      Leaf leaf = part.leaves.getFirst();
      part.mover.move(part.values.value(row), leaf.values.extend(part.width));
      leaf.add(repetition, part.branch.inner().definition());
    } else if (present) {
      addMembers(part, row, repetition);
    } else if (part.branch.nullable()) {
      addNothing(part, repetition, parentDefinition);
    } else {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A map's key cannot be null.");
    }
  }
}
