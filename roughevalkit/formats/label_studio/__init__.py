"""Label Studio's two exports: full JSON, and JSON-MIN. `formats.jsonl` hands them over."""
