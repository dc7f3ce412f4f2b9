/** Writes rows as lines of text: CSV and JSON Lines. */
package dev.weir.formats.text;
