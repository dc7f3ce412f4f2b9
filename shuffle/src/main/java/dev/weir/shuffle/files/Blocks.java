package dev.weir.shuffle.files;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The layout of a shuffle file. Numbers are little-endian.
 *
 * <pre>
 * file   "WEIRSHF", the version (1 byte), frames
 * frame  blocks, one after another until they have given all its bytes
 * block  int32  decoded bytes of the frame, from this block to its end
 *        int32  size of the body; negated if the body is LZ4
 *        int32  CRC32C of the body
 *        int32  CRC32C of the three numbers above and the block's position (int64)
 *        body
 * </pre>
 *
 * A raw body has any size. An LZ4 body decodes to 64 KiB, or to the rest of the frame if that is
 * less, so that a small buffer serves for a frame of any size. The header has a checksum of its own
 * so that no length is believed unchecked, and that covers the position so that a block in the
 * wrong place is noticed.
 */
final class Blocks {
  static final long FILE_HEADER = 0x01_46_48_53_52_49_45_57L;
  static final int FILE_HEADER_BYTES = Long.BYTES;
  static final int HEADER_BYTES = 16;
  static final int COMPRESSED_SPAN = 64 * 1024;
  static final int LARGEST_FRAME = 512 * 1024 * 1024;

  private static final int HEADER_CHECKSUM_OFFSET = 12;

  private Blocks() {}

  /** What a block says of itself. */
  record Header(int remaining, int signedSize, int bodyChecksum) {
    static Header readFrom(ByteBuffer bytes) {
      return new Header(bytes.getInt(0), bytes.getInt(4), bytes.getInt(8));
    }

    void writeTo(ByteBuffer bytes, long position) {
      bytes.putInt(0, remaining).putInt(4, signedSize).putInt(8, bodyChecksum);
      bytes.putInt(HEADER_CHECKSUM_OFFSET, checksumAt(position));
    }

    /** Returns whether this is what was written at the position, and safe to act on. */
    boolean isSound(ByteBuffer bytes, long position) {
      return bytes.getInt(HEADER_CHECKSUM_OFFSET) == checksumAt(position)
          && remaining <= LARGEST_FRAME
          && size() > 0
          && size() <= (isCompressed() ? decodedSize() : remaining);
    }

    boolean isCompressed() {
      return signedSize < 0;
    }

    int size() {
      return Math.abs(signedSize);
    }

    int decodedSize() {
      return isCompressed() ? Math.min(remaining, COMPRESSED_SPAN) : signedSize;
    }

    private int checksumAt(long position) {
      ByteBuffer covered = ByteBuffer.allocate(20).order(ByteOrder.LITTLE_ENDIAN);
      return checksum(
          covered
              .putInt(remaining)
              .putInt(signedSize)
              .putInt(bodyChecksum)
              .putLong(position)
              .flip());
    }
  }

  /** Returns the most room that a frame of some length takes. */
  static long mostBytes(int length) {
    return (long) HEADER_BYTES * Math.ceilDiv(length, COMPRESSED_SPAN) + length;
  }

  /** Returns the checksum of the bytes that remain, and consumes them. */
  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
