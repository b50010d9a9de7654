"""What lies behind the scores, item by item and choice by choice."""

from roughevalkit.explanations.explanation import Explanation, explain_files

__all__ = ["Explanation", "explain_files"]
