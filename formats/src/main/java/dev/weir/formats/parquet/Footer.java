package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.core.FieldNames;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.decoding.Thrift;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * What a file's last bytes say of it, checked.
 *
 * @param columns by name, in order
 * @param rowGroups the row groups that have rows
 * @param size the bytes that it took in the file
 */
record Footer(Map<String, Node> columns, List<RowGroup> rowGroups, int size) {
  private static final int MAGIC = 'P' | 'A' << 8 | 'R' << 16 | '1' << 24;
  private static final int ENCRYPTED_MAGIC = 'P' | 'A' << 8 | 'R' << 16 | 'E' << 24;
  private static final int TAIL_BYTES = 8;
  private static final int END_BYTES = 4096;
  private static final int OBJECT_END_BYTES = 128 * 1024;

  /**
   * A stored column: a flat one, or a leaf of a nested one.
   *
   * @param leaf its place among the chunks of a row group
   * @param ordered whether its statistics are known to follow the order of its type
   * @param rewritable whether writing its values again would keep them and their meaning
   */
  record Column(int leaf, ColumnFormat format, boolean ordered, boolean rewritable) {
    ColumnChunk entry(RowGroup group) {
      return requireNonNull(group.getColumns()).get(leaf);
    }

    ColumnMetaData chunk(RowGroup group) {
      return Damage.present(entry(group).getMeta_data(), "a column's metadata");
    }
  }

  /** Returns the column of a name, in any case, if the file has it and it can hold a value. */
  @Nullable Node column(String name) {
    Node node =
        columns.containsKey(name)
            ? columns.get(name)
            : FieldNames.find(columns.keySet(), name).map(columns::get).orElse(null);
    return node == null || node.type().kind() == DataType.Kind.VOID ? null : node;
  }

  /** Returns a column if the file has it, and it is flat. */
  @Nullable Column flat(String name) {
    Node node = column(name);
    return node == null ? null : node.leaf();
  }

  static Footer read(OpenFile file, FooterOptions options) {
    return requireNonNull(readIf(file, options, _ -> true));
  }

  /** Returns null if a test of the footer's size in the file fails. */
  static @Nullable Footer readIf(OpenFile file, FooterOptions options, IntPredicate affordable) {
    try {
      ByteBuffer end = readEnd(file);
      int size = size(file, end);
      if (!affordable.test(size)) {
        return null;
      }
      FileMetaData metadata = new FileMetaData();
      long position = file.file().size() - TAIL_BYTES - size;
      int start = end.capacity() - TAIL_BYTES - size;
      if (start >= 0) {
        byte[] bytes = new byte[size];
        end.get(start, bytes);
        Thrift.read(metadata, file, position, bytes);
      } else {
        Thrift.read(metadata, file, position, size, Math.min(size, 32 * 1024));
      }
      if (metadata.isSetEncryption_algorithm()) {
        throw new WeirException(ErrorCode.UNSUPPORTED, "It is encrypted.");
      }
      Map<String, Node> columns = new SchemaTree(metadata, options).columns();
      List<Node> leaves = new ArrayList<>();
      for (Node column : columns.values()) {
        if (column.leaf() != null) {
          leaves.add(column);
        } else {
          column.leaves().forEach(leaves::add);
        }
      }
      List<RowGroup> groups =
          requireNonNull(metadata.getRow_groups()).stream()
              .filter(group -> group.getNum_rows() != 0)
              .toList();
      groups.forEach(group -> check(group, leaves));
      return new Footer(columns, groups, size);
    } catch (WeirException e) {
      throw Damage.at(file.file().path().toString(), e);
    }
  }

  /** One read gets both the size of a small footer and the footer. */
  private static ByteBuffer readEnd(OpenFile file) {
    ByteBuffer end =
        ByteBuffer.allocate(
            (int)
                Math.min(
                    file.file().size(), file.file().isObject() ? OBJECT_END_BYTES : END_BYTES));
    file.read(file.file().size() - end.capacity(), end);
    return end;
  }

  private static int size(OpenFile file, ByteBuffer end) {
    long room = file.file().size() - TAIL_BYTES - Integer.BYTES;
    ByteBuffer tail =
        (room > 0
                ? end.slice(end.capacity() - TAIL_BYTES, TAIL_BYTES)
                : ByteBuffer.allocate(TAIL_BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    if (tail.getInt(4) == ENCRYPTED_MAGIC) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "It is encrypted.");
    }
    if (tail.getInt(4) != MAGIC) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE, "It is not a Parquet file, or it was cut short.");
    }
    Damage.require(
        tail.getInt(0) > 0 && tail.getInt(0) <= room, "its footer's size is out of range");
    return tail.getInt(0);
  }

  private static void check(RowGroup group, List<Node> leaves) {
    Damage.require(
        group.getNum_rows() > 0 && group.getNum_rows() < 1L << 40, "a row count is out of range");
    for (Node leaf : leaves) {
      Column column = requireNonNull(leaf.leaf());
      long values = column.chunk(group).getNum_values();
      String otherFile = requireNonNull(group.getColumns()).get(column.leaf).getFile_path();
      if (otherFile != null && !otherFile.isEmpty()) {
        throw new WeirException(ErrorCode.UNSUPPORTED, "It only summarises other files.");
      }
      Damage.require(
          column.chunk(group).getType() == column.format.physical()
              && (leaf.repetition() == 0
                  ? values == group.getNum_rows()
                  : values >= group.getNum_rows()),
          "a column does not match its row group");
    }
  }
}
