/** What the file formats share: finding and opening files, options, and scanning in pieces. */
package dev.weir.formats;
