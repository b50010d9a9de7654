"""The library's entry points, which join the readers to the scoring."""
