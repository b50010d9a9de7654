"""From items and choices, as numbers, to the outcomes that each component can have."""
