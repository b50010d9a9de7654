"""Two versions of a system against one reference: what changed, and whether that is real.

| Module | Job |
| --- | --- |
| run | goes through the inputs, and joins the rest into a result |
| parts | scores both on one file, or on one portion of a large one |
| packing | keeps what is needed later out of memory |
| layers | from all the parts, one layer's test, counts and labels |
| listing | puts the changes in words when they are asked for |
| verdicts | asks a campaign's code for the test of a layer, and of a label |
| items | one system's items and their possible matches, in terms that the other shares |
| matchings | the two largest matchings that differ least |
| changes | the changed items of one file, counted or put in their sentences |
| result | the records |
"""

# Here, so that the command line can list them without importing numpy.
KINDS = ("broken", "fixed", "wrong_added", "wrong_removed")
