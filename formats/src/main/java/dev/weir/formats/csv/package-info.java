/** CSV files as tables: finding their layout and types, and parsing them in parallel. */
package dev.weir.formats.csv;
