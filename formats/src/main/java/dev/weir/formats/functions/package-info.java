/**
 * The SQL functions that read and write JSON and CSV, with the code that files are read and written
 * by.
 */
package dev.weir.formats.functions;
