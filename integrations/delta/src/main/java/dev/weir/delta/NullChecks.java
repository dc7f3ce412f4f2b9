package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.OutputFormat;
import dev.weir.vectors.Batch;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes as another format does, but fails on a null where the table's schema forbids one. */
record NullChecks<C extends OutputFormat.Chunk>(OutputFormat<C> format, List<StructField> columns)
    implements OutputFormat<NullChecks.Checking<C>> {
  static WeirException violation(String column) {
    return new WeirException(
        ErrorCode.INVALID_CAST,
        "The column `" + column + "` is NOT NULL, or has a part that is, and was given a null.");
  }

  private static List<StructField> parts(DataType type) {
    return switch (type) {
      case StructType struct -> struct.fields();
      case ArrayType array -> List.of(array.getElementField());
      case MapType map ->
          List.of(new StructField("key", map.getKeyType(), true), map.getValueField());
      default -> List.of();
    };
  }

  private static boolean hasStrictParts(StructField field) {
    return parts(field.getDataType()).stream()
        .anyMatch(part -> !part.isNullable() || hasStrictParts(part));
  }

  private static boolean allows(StructField field, @Nullable Object value) {
    if (value instanceof NestedValue nested) {
      List<StructField> parts = parts(field.getDataType());
      List<@Nullable Object> members = nested.members();
      return IntStream.range(0, members.size())
          .allMatch(at -> allows(parts.get(at % parts.size()), members.get(at)));
    }
    return value != null || field.isNullable();
  }

  /**
   * One lane's chunk.
   *
   * @param deep whether each column has to be looked into
   */
  record Checking<C extends Chunk>(C chunk, List<StructField> columns, List<Boolean> deep)
      implements Chunk {
    @Override
    public void add(Batch batch, int from, int to) {
      for (int column = 0; column < columns.size(); column++) {
        StructField field = columns.get(column);
        Vector values = batch.column(column);
        boolean inside = deep.get(column);
        for (int row = from;
            (inside || (!field.isNullable() && values.nulls() != 0)) && row < to;
            row++) {
          if (values.isNull(row)
              ? !field.isNullable()
              : inside && !allows(field, Values.get(values, row))) {
            throw violation(field.getName());
          }
        }
      }
      chunk.add(batch, from, to);
    }

    @Override
    public long bytes() {
      return chunk.bytes();
    }

    @Override
    public void seal() {
      chunk.seal();
    }

    @Override
    public void clear() {
      chunk.clear();
    }
  }

  @Override
  public String extension() {
    return format.extension();
  }

  @Override
  public long idealChunkBytes() {
    return format.idealChunkBytes();
  }

  @Override
  public long overheadBytes() {
    return format.overheadBytes();
  }

  @Override
  public Checking<C> newChunk(Workspace workspace) {
    return new Checking<>(
        format.newChunk(workspace),
        columns,
        columns.stream().map(NullChecks::hasStrictParts).toList());
  }

  @Override
  public Container<Checking<C>> begin(OutputStream out) throws IOException {
    Container<C> file = format.begin(out);
    return new Container<>() {
      @Override
      public void append(Checking<C> checked) throws IOException {
        file.append(checked.chunk);
      }

      @Override
      public void finish() throws IOException {
        file.finish();
      }
    };
  }
}
