package dev.weir.formats.text;

import dev.weir.core.Sizes;
import dev.weir.formats.Options;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.output.Bytes;
import dev.weir.formats.output.Members;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Member;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorTree;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorSlice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A format of one line for each row, in UTF-8. */
public abstract class TextOutput implements OutputFormat<TextOutput.Lines> {

  final StructType schema;

  private final String extension;
  private final boolean gzip;

  TextOutput(StructType schema, String extension, Options options) {
    this.schema = schema;

    gzip = options.oneOf("compression", "none", "uncompressed", "gzip").orElse("").equals("gzip");
    this.extension = extension + (gzip ? ".gz" : "");
  }

  /** Writes a row without its line's end, for one thread. */
  interface LineWriter {
    void add(List<VectorTree> columns, int row, Bytes out);
  }

  abstract LineWriter newWriter(Workspace workspace);

  /** Returns what a file starts with. */
  byte[] preamble() {
    return new byte[0];
  }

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
    private final Bytes bytes;

    private final ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    private final byte[] transfer = Bytes.newTransfer();
    private final LineWriter writer;
    private final List<VectorTree> columns =
        schema.memberTypes().stream().map(type -> new VectorTree(Member.of(type))).toList();

    private final Map<Integer, VectorSlice> slices = new HashMap<>();

    private final Workspace workspace;

    private Lines(Workspace workspace) {
      this.workspace = workspace;
      bytes = new Bytes(workspace);
      writer = newWriter(workspace);
    }

    @Override
    public void add(Batch batch, int from, int to) {
      for (int column = 0; column < columns.size(); column++) {
        Vector whole = batch.column(column);
        columns
            .get(column)
            .open(
                slices
                    .computeIfAbsent(column, _ -> new VectorSlice(whole.type(), workspace))
                    .of(whole, from, to));
      }
      for (int row = 0; row < to - from; row++) {
        writer.add(columns, row, bytes);
        bytes.add('\n');
      }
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
