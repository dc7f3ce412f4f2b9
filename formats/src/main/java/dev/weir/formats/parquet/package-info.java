/** Parquet files as tables: footers, schemas, and the choice of row groups to read. */
package dev.weir.formats.parquet;
