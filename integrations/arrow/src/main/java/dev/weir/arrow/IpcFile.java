package dev.weir.arrow;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.FileScan;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.vectors.Member;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Where the batches of an IPC file lie. It may be in the file format, which ends with a list of
 * them, or in the stream format, which has to be walked.
 */
record IpcFile(InputFile input, List<Field> fields, List<Morsel> morsels) {
  static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
  static final int CONTINUATION = -1;

  private static final long MOST_METADATA = 16 * Sizes.MIB;
  private static final int MOST_FIELDS = 100_000;
  private static final int DEEPEST = 102;

  /**
   * A record batch.
   *
   * @param position that of its message
   * @param dictionaries the position of the message of each that it uses, by their ids
   */
  record Morsel(
      InputFile input, List<Field> fields, long position, long rows, Map<Long, Long> dictionaries)
      implements FileScan.Morsel {}

  /** A message's header, and where its buffers start. */
  record Framed(Message message, long body) {
    RecordBatch batch() {
      if (message.headerType() == MessageHeader.DictionaryBatch) {
        return dictionary().data();
      }
      Span.require(
          message.headerType() == MessageHeader.RecordBatch, "a message is of the wrong kind");
      return (RecordBatch) message.header(new RecordBatch());
    }

    DictionaryBatch dictionary() {
      Span.require(
          message.headerType() == MessageHeader.DictionaryBatch, "a message is of the wrong kind");
      return (DictionaryBatch) message.header(new DictionaryBatch());
    }
  }

  /** Runs work on a file's metadata, whose generated readers fail in many ways on damage. */
  static <T> T decoding(InputFile file, Supplier<T> work) {
    try {
      return work.get();
    } catch (WeirException e) {
      throw Slicer.placed(file.path().toString(), e);
    } catch (RuntimeException e) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE, "The metadata of " + file.path() + " is damaged.", e);
    }
  }

  static IpcFile read(InputFile input, Cancellation cancellation) {
    try (OpenFile file = new OpenFile(input, cancellation)) {
      return decoding(input, () -> hasMagic(file, 0) ? listed(file) : walked(file));
    }
  }

  private static boolean hasMagic(OpenFile file, long position) {
    return Arrays.equals(bytes(file, position, MAGIC.length).array(), MAGIC);
  }

  static ByteBuffer bytes(OpenFile file, long position, long length) {
    Span.require(
        position >= 0
            && length >= 0
            && length <= Math.min(MOST_METADATA, file.file().size() - position),
        "it is not an IPC file, or it was cut short");
    ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
    file.read(position, bytes);
    return bytes.flip();
  }

  /** Returns nothing at the mark that ends a stream. */
  static Optional<Framed> message(OpenFile file, long position) {
    // Writers before 2019 had no continuation mark.
    long sizeAt =
        position
            + (bytes(file, position, Integer.BYTES).getInt() == CONTINUATION ? Integer.BYTES : 0);
    int size = bytes(file, sizeAt, Integer.BYTES).getInt();
    if (size == 0) {
      return Optional.empty();
    }
    Message message = Message.getRootAsMessage(bytes(file, sizeAt + Integer.BYTES, size));
    long body = sizeAt + Integer.BYTES + size;
    Span.require(
        message.bodyLength() >= 0 && message.bodyLength() <= file.file().size() - body,
        "it was cut short");
    return Optional.of(new Framed(message, body));
  }

  private static IpcFile listed(OpenFile file) {
    long tail = file.file().size() - MAGIC.length - Integer.BYTES;
    Span.require(hasMagic(file, tail + Integer.BYTES), "it was cut short");
    int size = bytes(file, tail, Integer.BYTES).getInt();
    Footer footer = Footer.getRootAsFooter(bytes(file, tail - size, size));
    IpcFile found = new IpcFile(file.file(), fields(footer.schema()), new ArrayList<>());
    Map<Long, Long> dictionaries = new HashMap<>();
    for (int at = 0; at < footer.dictionariesLength(); at++) {
      long position = footer.dictionaries(at).offset();
      dictionaries.put(id(message(file, position).orElseThrow()), position);
    }
    for (int at = 0; at < footer.recordBatchesLength(); at++) {
      Block block = footer.recordBatches(at);
      found.add(message(file, block.offset()).orElseThrow(), block.offset(), dictionaries);
    }
    return found;
  }

  private static IpcFile walked(OpenFile file) {
    Framed last = message(file, 0).orElseThrow();
    Span.require(last.message.headerType() == MessageHeader.Schema, "it is not an IPC file");
    var schema =
        (org.apache.arrow.flatbuf.Schema)
            last.message.header(new org.apache.arrow.flatbuf.Schema());
    IpcFile found = new IpcFile(file.file(), fields(schema), new ArrayList<>());
    Map<Long, Long> dictionaries = Map.of();
    for (long position;
        (position = last.body + last.message.bodyLength()) < file.file().size()
            && (last = message(file, position).orElse(null)) != null; ) {
      if (last.message.headerType() == MessageHeader.DictionaryBatch) {
        dictionaries = new HashMap<>(dictionaries);
        dictionaries.put(id(last), position);
      } else {
        found.add(last, position, dictionaries);
      }
    }
    return found;
  }

  private static long id(Framed dictionary) {
    if (dictionary.dictionary().isDelta()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "It has a dictionary that comes in parts (deltas).");
    }
    return dictionary.dictionary().id();
  }

  private void add(Framed message, long position, Map<Long, Long> dictionaries) {
    long rows = message.batch().length();
    Span.require(rows >= 0 && rows <= Integer.MAX_VALUE, "a batch's length is out of range");
    morsels.add(new Morsel(input, fields, position, rows, dictionaries));
  }

  private static List<Field> fields(org.apache.arrow.flatbuf.Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "It is big-endian.");
    }
    int count = 0;
    for (int at = 0; at < schema.fieldsLength(); at++) {
      count = count(schema.fields(at), 0, count);
    }
    List<Field> fields = Schema.convertSchema(schema).getFields();
    ArrowTypes.schema(fields).fields().forEach(field -> Member.of(field.dataType()));
    return fields;
  }

  /**
   * Damage can make a field its own child, or a union of billions, which Arrow's code would follow.
   */
  private static int count(org.apache.arrow.flatbuf.Field field, int depth, int before) {
    Span.require(depth < DEEPEST && before < MOST_FIELDS, "its schema is too deep or too large");
    if (field.typeType() == Type.Union) {
      throw ArrowTypes.unsupported(field.name(), "Union");
    }
    if (field.typeType() == Type.Decimal
        && field.type(new Decimal()) instanceof Decimal decimal
        && decimal.bitWidth() < 128) {
      // Arrow's Java library has no such type, and would call the schema invalid.
      throw ArrowTypes.unsupported(field.name(), "Decimal" + decimal.bitWidth());
    }
    int count = before + 1;
    for (int at = 0; at < field.childrenLength(); at++) {
      count = count(field.children(at), depth + 1, count);
    }
    return count;
  }
}
