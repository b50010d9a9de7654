"""Turns what a caller gives, such as paths, folders and lists, into files that are compared."""
