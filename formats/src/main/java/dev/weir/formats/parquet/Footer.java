package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenFile;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.formats.parquet.pages.Damage;
import dev.weir.formats.parquet.pages.Thrift;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * What a file's last bytes say of it, checked.
 *
 * @param names the names of all the columns, in order
 * @param columns the flat ones among them
 * @param rowGroups the row groups that have rows
 * @param size the bytes that it took in the file
 */
record Footer(List<String> names, Map<String, Column> columns, List<RowGroup> rowGroups, int size) {
  private static final int MAGIC = 'P' | 'A' << 8 | 'R' << 16 | '1' << 24;
  private static final int ENCRYPTED_MAGIC = 'P' | 'A' << 8 | 'R' << 16 | 'E' << 24;
  private static final int TAIL_BYTES = 8;

  /**
   * A flat column.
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

  static Footer read(OpenFile file) {
    try {
      int size = size(file);
      FileMetaData metadata = new FileMetaData();
      long position = file.file().size() - TAIL_BYTES - size;
      Thrift.read(metadata, file, position, size, Math.min(size, 32 * 1024));
      if (metadata.isSetEncryption_algorithm()) {
        throw new WeirException(ErrorCode.UNSUPPORTED, "It is encrypted.");
      }
      List<String> names = new ArrayList<>();
      Map<String, Column> columns = flatColumns(metadata, names);
      List<RowGroup> groups =
          requireNonNull(metadata.getRow_groups()).stream()
              .filter(group -> group.getNum_rows() != 0)
              .toList();
      groups.forEach(group -> check(group, columns.values()));
      return new Footer(names, columns, groups, size);
    } catch (WeirException e) {
      throw Damage.at(file.file().path().toString(), e);
    }
  }

  private static int size(OpenFile file) {
    long room = file.file().size() - TAIL_BYTES - Integer.BYTES;
    ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    if (room > 0) {
      file.read(file.file().size() - TAIL_BYTES, tail);
    }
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

  /** The schema is a tree written depth first, whose root's children are the columns. */
  private static Map<String, Column> flatColumns(FileMetaData metadata, List<String> names) {
    Map<String, Column> columns = new LinkedHashMap<>();
    OldCalendar calendar = OldCalendar.of(metadata);
    boolean fromSpark =
        metadata.getKey_value_metadataSize() > 0
            && requireNonNull(metadata.getKey_value_metadata()).stream()
                .anyMatch(note -> String.valueOf(note.getKey()).startsWith("org.apache.spark."));
    int leaf = 0;
    long nestedLeft = 0;
    for (SchemaElement element : requireNonNull(metadata.getSchema()).stream().skip(1).toList()) {
      boolean topLevel = nestedLeft == 0;
      if (topLevel) {
        names.add(element.getName());
      }
      int children = Math.max(0, element.getNum_children());
      nestedLeft += topLevel ? children : children - 1;
      if (children == 0 && element.isSetType()) {
        if (topLevel && element.getRepetition_type() != FieldRepetitionType.REPEATED) {
          ColumnFormats stored = new ColumnFormats(element);
          ColumnFormat format = stored.choose();
          Column column =
              new Column(
                  leaf,
                  calendar.applyTo(format),
                  isOrdered(metadata, leaf) && !calendar.movesTimes(format),
                  stored.isRewritable(format.type(), fromSpark));
          Damage.require(
              columns.put(element.getName(), column) == null, "two columns have one name");
        }
        leaf++;
      }
    }
    for (RowGroup group : requireNonNull(metadata.getRow_groups())) {
      Damage.require(group.getColumnsSize() == leaf, "a row group does not match the schema");
    }
    return columns;
  }

  private static boolean isOrdered(FileMetaData metadata, int leaf) {
    return leaf < metadata.getColumn_ordersSize()
        && requireNonNull(metadata.getColumn_orders()).get(leaf).isSetTYPE_ORDER();
  }

  private static void check(RowGroup group, Collection<Column> columns) {
    Damage.require(
        group.getNum_rows() > 0 && group.getNum_rows() < 1L << 40, "a row count is out of range");
    for (Column column : columns) {
      String otherFile = requireNonNull(group.getColumns()).get(column.leaf).getFile_path();
      if (otherFile != null && !otherFile.isEmpty()) {
        throw new WeirException(ErrorCode.UNSUPPORTED, "It only summarises other files.");
      }
      Damage.require(
          column.chunk(group).getType() == column.format.physical()
              && column.chunk(group).getNum_values() == group.getNum_rows(),
          "a column does not match its row group");
    }
  }
}
