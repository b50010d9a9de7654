"""Takes large files a portion at a time, and folders a file at a time, on any workers.

Some things are decided by the whole corpus, such as which file lends its text. Each stretch is
worked on by what it shows itself, and reports that. Where the whole shows otherwise, the stretch is
worked on again, and where that cannot mend it, everything is read at once.
"""
