/**
 * Decodes a column's pages straight into vectors. Every length that comes from a file is checked,
 * by {@link dev.weir.formats.parquet.pages.PageInput} as a rule, before memory is touched.
 */
package dev.weir.formats.parquet.pages;
