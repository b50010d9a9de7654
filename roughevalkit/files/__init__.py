"""Opening, decoding and writing files, for every format alike."""
