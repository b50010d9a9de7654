"""Why a coefficient is undefined."""

NO_PAIRS = "no unit has two ratings to compare"
ONE_CATEGORY = "all ratings compared are the same, so chance alone would agree as well"
OPEN = "some ratings leave several labels open, and only nominal alpha can be bounded then"
LABEL_UNUSED = "nobody gave this label on a unit with two ratings"
LABEL_EVERYWHERE = "all ratings compared have this label, so chance alone would agree as well"
