"""What lies behind the scores, item by item and choice by choice."""

from roughevalkit.scoring.explain.explanation import Explanation, explain_files

__all__ = ["Explanation", "explain_files"]
