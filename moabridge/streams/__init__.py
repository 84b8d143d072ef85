"""Streams: a schema and re-iterable chunks, from files, frames and MOA's generators."""
