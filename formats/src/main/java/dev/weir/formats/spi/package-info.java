/** The seam through which another artifact adds a format, such as Delta or Arrow. */
package dev.weir.formats.spi;
