package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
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
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A format of one line for each row. It is made in UTF-8. */
public abstract class TextOutput implements OutputFormat<TextOutput.Lines> {

  final StructType schema;

  private final String extension;
  private final boolean gzip;
  private final Charset charset;
  final String lineEnd;

  TextOutput(StructType schema, String extension, Options options) {
    this.schema = schema;

    gzip = options.oneOf("compression", "none", "uncompressed", "gzip").orElse("").equals("gzip");
    lineEnd = options.text("lineSep").orElse("\n");
    if (!lineEnd.matches("\r?\n|\r")) {
      throw options.invalid("lineSep", "a line feed, a carriage return or both");
    }
    charset = charset(options, "encoding").or(() -> charset(options, "charset")).orElse(UTF_8);
    this.extension = extension + (gzip ? ".gz" : "");
  }

  /** Chunks are encoded apart, so none may start with a byte-order mark. */
  private static Optional<Charset> charset(Options options, String name) {
    String expected =
        "an encoding such as windows-1252 or UTF-16LE, whose name gives any byte order";
    Optional<Charset> found = options.find(name, expected, Charset::forName);
    if (found.isPresent()
        && (!found.get().canEncode()
            || "aa".getBytes(found.get()).length != 2 * "a".getBytes(found.get()).length)) {
      throw options.invalid(name, expected);
    }
    return found;
  }

  private byte[] encoded(byte[] text) {
    try {
      ByteBuffer bytes =
          charset.newEncoder().encode(UTF_8.newDecoder().decode(ByteBuffer.wrap(text)));
      return Arrays.copyOf(bytes.array(), bytes.limit());
    } catch (CharacterCodingException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Some text has a character that " + charset + " lacks. Write UTF-8, or replace it.",
          e);
    }
  }

  private boolean isAsMade() {
    return !gzip && charset.equals(UTF_8);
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
      member.write(encoded(preamble()));
    }
    return lines -> {
      if (!isAsMade()) {
        lines.sealed.writeTo(out);
      } else {
        lines.bytes.writeTo(out, lines.transfer);
      }
    };
  }

  /** One driver's lines. */
  public final class Lines implements Chunk {
    private final Bytes bytes;

    private final ByteArrayOutputStream sealed = new ByteArrayOutputStream();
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
        bytes.add(lineEnd);
      }
    }

    @Override
    public long bytes() {
      return bytes.size();
    }

    @Override
    public void seal() {
      if (!isAsMade()) {
        sealed.reset();
        try (OutputStream member = Members.open(sealed, gzip)) {
          if (charset.equals(UTF_8)) {
            bytes.writeTo(member, transfer);
          } else {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            bytes.writeTo(text, transfer);
            member.write(encoded(text.toByteArray()));
          }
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
