package dev.weir.formats.parquet.pages;

import dev.weir.formats.parquet.decoding.BitPacking;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Buffer;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * Decodes one page's values, nulls left out, to their physical form: a byte for a boolean, a view
 * for a byte array, and otherwise as the plain encoding has them.
 */
interface ValueDecoder {
  /**
   * Returns how many of the next values, one at least, keep the bytes outside their views within a
   * budget. It is called before each {@link #decode}, which then takes no more than that.
   */
  default int fit(int count, int bytes) {
    return count;
  }

  /** Returns the address of the next values, good until the next call. */
  long decode(int count);

  /** Starts on a page of at most {@code count} values, in any encoding but the dictionary's. */
  static ValueDecoder open(
      Encoding encoding, ColumnFormat format, PageInput input, int count, DecoderBuffers buffers) {
    Type type = format.physical();
    int width = format.physicalWidth();
    boolean bytes = type == Type.BYTE_ARRAY;
    if (type == Type.BOOLEAN && (encoding == Encoding.PLAIN || encoding == Encoding.RLE)) {
      return booleans(encoding, input, buffers.values());
    }
    return switch (encoding) {
      case PLAIN ->
          bytes ? new PlainStrings(input, buffers) : wanted -> input.take((long) wanted * width);
      case DELTA_BINARY_PACKED -> {
        requireFit(type == Type.INT32 || type == Type.INT64, encoding, type);
        DeltaDecoder deltas = new DeltaDecoder(input, count);
        yield wanted ->
            deltas.decode(buffers.values().ensure((long) wanted * width), width, wanted);
      }
      case DELTA_LENGTH_BYTE_ARRAY, DELTA_BYTE_ARRAY -> {
        requireFit(bytes || type == Type.FIXED_LEN_BYTE_ARRAY, encoding, type);
        boolean prefixed = encoding == Encoding.DELTA_BYTE_ARRAY;
        yield new DeltaStrings(input, count, prefixed, bytes ? 0 : width, buffers);
      }
      case BYTE_STREAM_SPLIT -> {
        requireFit(!bytes && type != Type.BOOLEAN, encoding, type);
        yield new SplitDecoder(input, width, buffers.values());
      }
      default -> throw Damage.unsupported(type + " values in the " + encoding + " encoding");
    };
  }

  private static ValueDecoder booleans(Encoding encoding, PageInput input, Buffer values) {
    RunDecoder bits = new RunDecoder(input);
    if (encoding == Encoding.RLE) {
      input.expect(input.takeUnsignedInt());
      bits.start(1);
    } else {
      bits.startBareBits();
    }
    return count -> {
      bits.decodeFlags(values.ensure((long) count + BitPacking.FILL_SLACK), count, 0);
      return values.address();
    };
  }

  private static void requireFit(boolean fits, Encoding encoding, Type type) {
    if (!fits) {
      throw Damage.of(type + " values cannot have the " + encoding + " encoding");
    }
  }
}
