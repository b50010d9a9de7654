"""What the exports of annotation tools share: documents with annotations at character offsets."""
