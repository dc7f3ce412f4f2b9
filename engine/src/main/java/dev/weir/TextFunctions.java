package dev.weir;

import java.util.stream.Stream;

/** The part of {@link functions} for strings and bytes. */
class TextFunctions extends NumberFunctions {
  TextFunctions() {}

  /** Removes spaces from both ends. */
  public static Column trim(Column column) {
    return call("trim", column);
  }

  /** Removes spaces from the start. */
  public static Column ltrim(Column column) {
    return call("ltrim", column);
  }

  /** Removes spaces from the end. */
  public static Column rtrim(Column column) {
    return call("rtrim", column);
  }

  /** Removes any of some characters from both ends. */
  public static Column trim(Column column, String characters) {
    return call("trim", characters, column);
  }

  /** Removes any of some characters from the start. */
  public static Column ltrim(Column column, String characters) {
    return call("ltrim", characters, column);
  }

  /** Removes any of some characters from the end. */
  public static Column rtrim(Column column, String characters) {
    return call("rtrim", characters, column);
  }

  /** Joins the strings that are not null, with a separator. */
  public static Column concat_ws(String separator, Column... columns) {
    return call("concat_ws", Stream.concat(Stream.of(separator), Stream.of(columns)).toArray());
  }

  /** Gives the position of a part, from 1, or 0 if it is absent. */
  public static Column instr(Column column, String part) {
    return call("instr", column, part);
  }

  /** Gives the position of a part, as {@link #instr} does. */
  public static Column locate(String part, Column column) {
    return call("locate", part, column);
  }

  /** Gives the position of a part at or after a position. */
  public static Column locate(String part, Column column, int from) {
    return call("locate", part, column, from);
  }

  /** Replaces every occurrence of a part. */
  public static Column replace(Column column, Column part, Column other) {
    return call("replace", column, part, other);
  }

  /** Replaces each of some characters with the one at its place in another string. */
  public static Column translate(Column column, String from, String to) {
    return call("translate", column, from, to);
  }

  /** Gives one field, counted from 1, or from the end if negative. */
  public static Column split_part(Column column, Column separator, Column number) {
    return call("split_part", column, separator, number);
  }

  /** Gives what comes before some separators, or after them if the count is negative. */
  public static Column substring_index(Column column, String separator, int count) {
    return call("substring_index", column, separator, count);
  }

  /** Gives the first characters. */
  public static Column left(Column column, Column length) {
    return call("left", column, length);
  }

  /** Gives the last characters. */
  public static Column right(Column column, Column length) {
    return call("right", column, length);
  }

  /** Reverses the characters. */
  public static Column reverse(Column column) {
    return call("reverse", column);
  }

  /** Makes each word start with a capital. */
  public static Column initcap(Column column) {
    return call("initcap", column);
  }

  /** Gives the code of the first character. */
  public static Column ascii(Column column) {
    return call("ascii", column);
  }

  /** Counts bytes. */
  public static Column octet_length(Column column) {
    return call("octet_length", column);
  }

  /** Gives the edit distance. */
  public static Column levenshtein(Column left, Column right) {
    return call("levenshtein", left, right);
  }

  /** Gives a group of the first match, or an empty string. */
  public static Column regexp_extract(Column column, String pattern, int group) {
    return call("regexp_extract", column, pattern, group);
  }

  /** Replaces every match; $1 in the replacement is the first group. */
  public static Column regexp_replace(Column column, String pattern, String replacement) {
    return call("regexp_replace", column, pattern, replacement);
  }

  /** Counts matches. */
  public static Column regexp_count(Column column, Column pattern) {
    return call("regexp_count", column, pattern);
  }

  /** Writes bytes or an integer in hexadecimal. */
  public static Column hex(Column column) {
    return call("hex", column);
  }

  /** Reads hexadecimal as bytes, or gives null. */
  public static Column unhex(Column column) {
    return call("unhex", column);
  }

  /** Writes bytes in Base64. */
  public static Column base64(Column column) {
    return call("base64", column);
  }

  /** Reads Base64 as bytes. */
  public static Column unbase64(Column column) {
    return call("unbase64", column);
  }

  /** Gives the MD5 digest in hexadecimal. */
  public static Column md5(Column column) {
    return call("md5", column);
  }

  /** Gives the SHA-1 digest in hexadecimal. */
  public static Column sha1(Column column) {
    return call("sha1", column);
  }

  /** Gives the SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal. */
  public static Column sha2(Column column, int bits) {
    return call("sha2", column, bits);
  }

  /** Writes a number with commas between thousands, rounded half-even to some decimals. */
  public static Column format_number(Column column, int decimals) {
    return call("format_number", column, decimals);
  }

  /** Fills a pattern of {@link java.util.Formatter} with values. */
  public static Column format_string(String pattern, Column... values) {
    return call("format_string", Stream.concat(Stream.of(pattern), Stream.of(values)).toArray());
  }

  /** Writes a number, given as digits of one base, in another. */
  public static Column conv(Column column, int fromBase, int toBase) {
    return call("conv", column, fromBase, toBase);
  }

  /** Gives each row a random UUID, which is not fit to be a secret. */
  public static Column uuid() {
    return call("uuid");
  }

  /** Gives the CRC-32 checksum. */
  public static Column crc32(Column column) {
    return call("crc32", column);
  }
}
