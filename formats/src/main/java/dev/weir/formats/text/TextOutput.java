package dev.weir.formats.text;

import dev.weir.core.Sizes;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.formats.Options;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.output.Bytes;
import dev.weir.formats.output.Members;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** A format of one line for each row, in UTF-8. */
public abstract class TextOutput implements OutputFormat<TextOutput.Lines> {
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  final StructType schema;
  private final Member[] layouts;
  private final String extension;
  private final boolean gzip;

  TextOutput(StructType schema, String extension, Options options) {
    this.schema = schema;
    layouts = schema.memberTypes().stream().map(Member::of).toArray(Member[]::new);
    gzip = options.oneOf("compression", "none", "uncompressed", "gzip").orElse("").equals("gzip");
    this.extension = extension + (gzip ? ".gz" : "");
  }

  /** Returns what a file starts with. */
  abstract byte[] preamble();

  /** Adds what comes before a column's value, or with the number of columns what ends a line. */
  abstract void delimit(int column, Bytes out);

  abstract void addNull(Bytes out);

  /** Adds the array, map or struct that a cursor is at the start of. */
  abstract void addNested(Member layout, NestedCursor value, Lines lines);

  abstract void addString(long data, int length, Bytes out);

  /** Adds the ASCII text of a value that is not a string. */
  abstract void addOther(DataType.Kind kind, CharSequence text, Bytes out);

  @Override
  public final String extension() {
    return extension;
  }

  @Override
  public final long idealChunkBytes() {
    return 256 * Sizes.KIB;
  }

  @Override
  public final boolean joinsSmallChunks() {
    return true;
  }

  @Override
  public final long overheadBytes() {
    return 4L * Workspace.BATCH_STRING_BYTES;
  }

  @Override
  public final Lines newChunk(Workspace workspace) {
    return new Lines(workspace);
  }

  @Override
  public final Container<Lines> begin(OutputStream out) throws IOException {
    try (OutputStream member = Members.open(out, gzip)) {
      member.write(preamble());
    }
    return lines -> {
      if (gzip) {
        lines.zipped.writeTo(out);
      } else {
        lines.bytes.writeTo(out, lines.transfer);
      }
    };
  }

  /** One driver's lines. */
  public final class Lines implements Chunk {
    final Bytes bytes;

    /** Room for text that has still to be quoted. */
    final Bytes inner;

    private final ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    private final byte[] transfer = Bytes.newTransfer();
    private final TextFormatter formatter = new TextFormatter();
    private final StringBuilder base64 = new StringBuilder();
    private final Vector[] columns = new Vector[schema.size()];

    private Lines(Workspace workspace) {
      bytes = new Bytes(workspace);
      inner = new Bytes(workspace);
    }

    @Override
    public void add(Batch batch, int from, int to) {
      Arrays.setAll(columns, batch::column);
      for (int row = from; row < to; row++) {
        for (int column = 0; column < columns.length; column++) {
          delimit(column, bytes);
          Vector vector = columns[column];
          if (vector.isNull(row)) {
            addNull(bytes);
          } else if (layouts[column].type.kind().isNested()) {
            addNested(layouts[column], vector.open(row), this);
          } else {
            addFlat(
                TextOutput.this,
                vector.type(),
                vector.values() + (long) row * vector.width(),
                bytes);
          }
        }
        delimit(columns.length, bytes);
      }
    }

    void addFlat(TextOutput format, DataType type, long value, Bytes out) {
      DataType.Kind kind = type.kind();
      if (value == 0 || kind == DataType.Kind.VOID) {
        format.addNull(out);
      } else if (kind == DataType.Kind.STRING) {
        format.addString(Views.data(value), Views.length(value), out);
      } else if (kind == DataType.Kind.BINARY) {
        format.addOther(kind, base64(Views.data(value), Views.length(value)), out);
      } else {
        format.addOther(kind, formatter.format(type, value), out);
      }
    }

    /** The JDK's encoder would make an array for each value. */
    private CharSequence base64(long data, int length) {
      base64.setLength(0);
      for (int at = 0; at < length; at += 3) {
        int count = Math.min(3, length - at);
        int bits = Integer.reverseBytes((int) Views.load(data + at, count));
        for (int digit = 0; digit < 4; digit++) {
          base64.append(digit <= count ? BASE64.charAt(bits >>> (26 - 6 * digit) & 63) : '=');
        }
      }
      return base64;
    }

    @Override
    public long bytes() {
      return bytes.size();
    }

    @Override
    public void seal() {
      if (gzip) {
        zipped.reset();
        try (OutputStream member = Members.open(zipped, true)) {
          bytes.writeTo(member, transfer);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }

    @Override
    public void clear() {
      bytes.clear();
    }
  }
}
