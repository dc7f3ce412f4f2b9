/** Encodes vectors as Parquet: version 1 pages, with dictionaries, statistics and checksums. */
package dev.weir.formats.parquet.writing;
