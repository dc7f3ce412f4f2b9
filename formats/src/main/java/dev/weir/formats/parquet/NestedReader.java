package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.WeirException;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.pages.ChunkReader;
import dev.weir.formats.parquet.pages.ColumnReader;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Shows the stored columns of an array, map or struct as its members. A field that is within no
 * list is read just as a flat column is, and so only if and where it is wanted.
 */
final class NestedReader implements ChunkReader {
  private final PageContext context;
  private final Workspace workspace;
  private final UnaryOperator<WeirException> placed;

  private @Nullable Part root;

  private final List<ColumnReader> flat = new ArrayList<>();
  private final List<LeafBlock> blocks = new ArrayList<>();

  /** Those that are read only to tell a null struct from a null field. */
  private final List<LeafBlock> spare = new ArrayList<>();

  /** The readers for each shape that the files have had. */
  private final Map<List<Object>, Part> shapes = new HashMap<>();

  private long firstRow;
  private int rows;
  private long generation;

  /** Takes what says where an error was, for those that are met once a batch has been given. */
  NestedReader(PageContext context, Workspace workspace, UnaryOperator<WeirException> placed) {
    this.context = context;
    this.workspace = workspace;
    this.placed = placed;
  }

  void start(OpenFile file, Node node, RowGroup group) {
    close();
    flat.clear();
    blocks.clear();
    spare.clear();
    root = shapes.computeIfAbsent(shape(node), _ -> new Part(node, 0));
    root.start(file, node, List.of(), group);
  }

  /** Returns what two nodes share if the same readers can serve for both. */
  private static List<Object> shape(@Nullable Node node) {
    return node == null
        ? List.of()
        : List.of(
            node.type(),
            node.members().stream().map(NestedReader::shape).toList(),
            shape(node.unwanted()));
  }

  /** Returns the reader of a field of structs that are within no list, if the file has it. */
  @Nullable ColumnReader field(List<String> path) {
    Part part = root;
    for (String name : path) {
      part =
          part != null && part.vector.type() instanceof StructType struct
              ? part.members[struct.fieldIndex(name)]
              : null;
    }
    return part == null ? null : part.reader;
  }

  @Override
  public int offer(long row, int wanted) {
    int offered = wanted;
    for (LeafBlock block : blocks) {
      offered = block.offer(row, offered);
    }
    for (ColumnReader column : flat) {
      offered = column.offer(row, offered);
    }
    return offered;
  }

  @Override
  public void show(long row, int count) {
    firstRow = row;
    rows = count;
    generation++;
    blocks.forEach(block -> block.show(row, count));
    flat.forEach(column -> column.show(row, count));
  }

  @Override
  public Vector column() {
    return requireNonNull(root).vector();
  }

  @Override
  public void close() {
    flat.forEach(ColumnReader::close);
    blocks.forEach(LeafBlock::close);
    spare.forEach(LeafBlock::close);
  }

  /** A node of the type, which as a batch is its members. */
  private final class Part implements Batch {
    private final int depth;
    private final boolean isList;
    private final Vector vector;
    private final @Nullable Part[] members;
    private final @Nullable Part unwanted;

    /** For each member that the file lacks. */
    private final Map<Integer, Vector> missing = new HashMap<>();

    /** The stored columns under it that are within a list. */
    private final List<LeafBlock> leaves = new ArrayList<>();

    private final @Nullable ColumnReader reader;
    private final @Nullable LeafBlock block;
    private final Buffer nulls = workspace.buffer();
    private final Buffer spans = workspace.buffer();
    private @Nullable LeafBlock levels;

    /** Opens {@link #levels} on the row group, unless that has been done. */
    private @Nullable Runnable startLevels;

    private final List<DataType> types;
    private int defined;
    private long shownIn;

    Part(Node node, int depth) {
      this.depth = depth;
      Footer.Column leaf = node.leaf();
      isList = leaf == null && !(node.type() instanceof StructType);
      vector = new Vector(node.type(), workspace);
      types = node.type().memberTypes();
      members =
          node.members().stream()
              .map(member -> member == null ? null : new Part(member, depth + (isList ? 1 : 0)))
              .toArray(Part[]::new);
      unwanted = node.unwanted() == null ? null : new Part(node.unwanted(), depth);
      reader = leaf != null && depth == 0 ? new ColumnReader(leaf.format(), context) : null;
      block = leaf != null && depth > 0 ? new LeafBlock(node, context, workspace) : null;
      Stream.ofNullable(block).forEach(leaves::add);
      parts().forEach(part -> leaves.addAll(part.leaves));
    }

    private Stream<Part> parts() {
      return Stream.concat(Stream.of(members), Stream.of(unwanted)).filter(Objects::nonNull);
    }

    void start(OpenFile file, Node node, List<Integer> lists, RowGroup group) {
      defined = node.defined();
      Footer.Column leaf = node.leaf();
      if (reader != null && leaf != null) {
        reader.start(file, leaf.chunk(group), leaf.format(), defined);
        flat.add(reader);
      } else if (block != null) {
        block.start(file, node, lists, group);
        blocks.add(block);
      } else if (leaves.isEmpty() && defined > 0) {
        startLevels =
            () -> {
              Node first = node.leaves().findFirst().orElseThrow();
              levels = levels == null ? new LeafBlock(first, context, workspace) : levels;
              levels.start(file, first, List.of(), group);
              spare.add(levels);
            };
      }
      List<Integer> inner =
          isList ? Stream.concat(lists.stream(), Stream.of(defined)).toList() : lists;
      for (int at = 0; at < members.length; at++) {
        Part member = members[at];
        if (member != null) {
          member.start(file, requireNonNull(node.members().get(at)), inner, group);
        }
      }
      if (unwanted != null) {
        unwanted.start(file, requireNonNull(node.unwanted()), inner, group);
      }
    }

    Vector vector() {
      if (reader != null) {
        return reader.column();
      }
      if (shownIn != generation) {
        if (block != null) {
          vector.wrap(block.size(depth), block.values(), block.nulls(depth, defined, nulls));
        } else if (isList) {
          LeafBlock first = leaves.getFirst();
          Damage.require(
              leaves.stream().allMatch(leaf -> leaf.size(depth + 1) == size()),
              "the parts of a nested column disagree");
          vector.wrapLists(
              first.size(depth),
              first.spans(depth, spans),
              first.nulls(depth, defined, nulls),
              this);
        } else {
          vector.wrapStructs(this, () -> located(this::findNulls));
        }
        shownIn = generation;
      }
      return vector;
    }

    private long findNulls() {
      if (!leaves.isEmpty()) {
        return leaves.getFirst().nulls(depth, defined, nulls);
      }
      if (defined == 0 || parts().findFirst().orElseThrow().vector().nulls() == 0) {
        return 0;
      }
      if (startLevels != null) {
        startLevels.run();
        startLevels = null;
      }
      LeafBlock leaf = requireNonNull(levels);
      long flags = nulls.ensure(rows);
      for (int done = 0, count; done < rows; done += count) {
        count = leaf.offer(firstRow + done, rows - done);
        leaf.show(firstRow + done, count);
        long some = leaf.nulls(0, defined, spans);
        if (some == 0) {
          Raw.zero(flags + done, count);
        } else {
          Raw.copy(some, flags + done, count);
        }
      }
      return Flags.any(flags, rows) ? flags : 0;
    }

    private <T> T located(Supplier<T> work) {
      try {
        return work.get();
      } catch (WeirException e) {
        throw placed.apply(e);
      }
    }

    @Override
    public int size() {
      return isList
          ? leaves.getFirst().size(depth + 1)
          : depth == 0 ? rows : leaves.getFirst().size(depth);
    }

    @Override
    public int columnCount() {
      return members.length;
    }

    @Override
    public DataType type(int column) {
      return types.get(column);
    }

    @Override
    public Vector column(int column) {
      Part member = members[column];
      if (member != null) {
        return located(member::vector);
      }
      Vector absent = missing.computeIfAbsent(column, _ -> new Vector(type(column), workspace));
      if (!absent.isConstantNull()) {
        absent.setConstantNull(size());
      }
      absent.resizeConstant(size());
      return absent;
    }

    @Override
    public void gather(int column, Selection wanted, Vector into) {
      Part member = members[column];
      ColumnReader field = member == null ? null : member.reader;
      if (field == null) {
        into.gather(column(column), wanted);
        return;
      }
      try {
        field.gather(wanted, into);
      } catch (WeirException e) {
        throw placed.apply(e);
      }
    }
  }
}
