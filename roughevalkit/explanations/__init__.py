"""What lies behind the scores, item by item and choice by choice."""
