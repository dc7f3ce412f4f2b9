package dev.weir.tables;

import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;

/** A table that can say which file each of its rows is from. */
public interface ReadFromFiles {
  /** The type of {@code _metadata}. */
  StructType METADATA =
      new StructType()
          .add("file_path", DataTypes.StringType)
          .add("file_name", DataTypes.StringType)
          .add("file_size", DataTypes.LongType)
          .add("file_block_start", DataTypes.LongType)
          .add("file_block_length", DataTypes.LongType)
          .add("file_modification_time", DataTypes.TimestampType);

  /** Returns the same rows with one more column, of the type {@link #METADATA}. */
  Table withMetadata();

  /** Returns the columns that the names of folders give. */
  default List<StructField> folderKeys() {
    return List.of();
  }
}
