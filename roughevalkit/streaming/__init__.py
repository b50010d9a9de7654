"""Passes files of any size through a job in flat memory, with the results of reading them whole."""
