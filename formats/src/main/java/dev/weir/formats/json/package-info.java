/** Reads JSON Lines, through Jackson's streaming parser. */
package dev.weir.formats.json;
