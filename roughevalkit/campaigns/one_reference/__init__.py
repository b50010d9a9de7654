"""Compares two systems under the same resolution of an uncertain reference.

| Module | Job |
| --- | --- |
| identity | names the reference's choices alike for all systems |
| cases | solves a component once for each way to resolve the reference in it |
| dependence | what a system keeps of that, in its own process |
| joint | the counts that two systems can reach together |
| proof | proves that one leads, or finds a resolution in which it does not |
| comparer | what the orders and the verdicts ask |

docs/campaigns.md gives the argument.
"""
