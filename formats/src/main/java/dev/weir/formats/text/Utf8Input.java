package dev.weir.formats.text;

import dev.weir.formats.files.TextFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Text in some encoding, as UTF-8 with no byte-order mark. */
final class Utf8Input extends InputStream {
  private final Reader text;
  private final char[] chars = new char[4096];
  private ByteBuffer encoded = ByteBuffer.allocate(0);
  private boolean started;

  private Utf8Input(Reader text) {
    this.text = text;
  }

  /** Tells the encoding as JSON does: by a mark, or by where the first character has its zeros. */
  static Charset encodingOf(InputStream marking) throws IOException {
    marking.mark(Integer.BYTES);
    byte[] head = marking.readNBytes(Integer.BYTES);
    marking.reset();
    int first = head.length < Integer.BYTES ? -1 : ByteBuffer.wrap(head).getInt();
    if (first >>> 16 == 0) {
      return StandardCharsets.UTF_32BE;
    }
    if (first == 0xFFFE0000 || (first & 0xFFFFFF) == 0) {
      return StandardCharsets.UTF_32LE;
    }
    if (first >>> 16 == 0xFEFF || (first & 0xFF00FF00) == 0) {
      return StandardCharsets.UTF_16BE;
    }
    return first >>> 16 == 0xFFFE || (first & 0x00FF00FF) == 0
        ? StandardCharsets.UTF_16LE
        : StandardCharsets.UTF_8;
  }

  /** Takes a file's bytes from their start. */
  static InputStream of(InputStream bytes) throws IOException {
    InputStream marking = new BufferedInputStream(bytes, 16);
    Charset encoding = encodingOf(marking);
    if (!encoding.equals(StandardCharsets.UTF_8)) {
      return new Utf8Input(new InputStreamReader(marking, encoding.newDecoder()));
    }
    TextFiles.takeMark(marking);
    return marking;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (!encoded.hasRemaining()) {
      int count = text.read(chars, 0, chars.length - 1);
      if (count < 0) {
        return -1;
      }
      count +=
          Character.isHighSurrogate(chars[count - 1]) ? Math.max(0, text.read(chars, count, 1)) : 0;
      int mark = !started && chars[0] == '\uFEFF' ? 1 : 0;
      started = true;
      encoded = StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars, mark, count - mark));
    }
    int taken = Math.min(length, encoded.remaining());
    encoded.get(into, offset, taken);
    return taken;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
