"""The kinds of slip that an edit can undo, and what to say of each."""

from enum import Enum


class Kind(Enum):
    """Edits are tried in this order. Where two work, a teacher would pick the earlier."""

    RETURN_IN_LOOP = "It is inside the loop, so the function ends the first time round."
    EQUALS_MINUS = "It replaces {part} instead of taking something from it. Is that =- for -=?"
    FORGETS = "Each time round the loop, it forgets what came before."
    REPLACES = "It replaces {part}, when it should build on the old value."
    DOUBLE_EQUALS = "== only asks whether two things are equal. It stores nothing."
    NOT_STORED = "It works out a value, but no name keeps it."
    IN_PLACE = (
        "It changes the array {part} in place, so any other name or list that holds that array "
        "sees the change too. Make a new array instead."
    )
    NOT_UPDATED = "A line is missing from the block under it, to reset or to update {part}."
    OUTSIDE_LOOP = "It is outside the loop, so it does not happen each time round."
    INSIDE_LOOP = "It is inside the loop, so it happens again each time round."
    INDENTATION = "Check its indentation: it belongs to another block."
    FLOOR_DIVISION = "// throws away the fraction."
    CARET = "Python writes a power as **, not ^."
    TRANSPOSE = "{part} has its rows where you need its columns. `.T` exchanges them."
    NO_BRACKETS = "A pair of brackets is missing, so Python combines the parts in the wrong order."
    NO_LIST = "{part} is given separate values where it takes one list of them."
    SUM_FOR_MEAN = "{part} adds the numbers up, where you need their mean."
    MEAN_FOR_SUM = "{part} divides by how many numbers there are, where you need their total."
    DDOF = "Does {part} divide by n or n - 1? Its `ddof` decides, and all of yours must agree."
    AXIS = "{part} works along the wrong axis. `axis=0` is down each column, and 1 along each row."
    RANGE = "{part} counts through the wrong numbers. Check where they start, step and stop."
    SIGN = "A sign in {part} is wrong."
    WRONG_WAY_ROUND = "The two sides of {part} are the wrong way round."
    ADDS_OR_TAKES = "Check its sign: should it add, or take away?"
    ENTRIES_FOR_PLACES = "The loop goes through the entries of {part}, not through their places."
    DIRECTION = "The loop goes through {part} in the wrong direction."
    MATRIX_PRODUCT = "Check the kind of product in {part}: * goes number by number, and @ adds up."
    EXTRA_PART = "{part} should not be there."
    UPSIDE_DOWN = "{part} is upside down."
    BRACKET_MISPLACED = "A bracket closes in the wrong place, so the steps are done out of order."
    OUT_OF_ORDER = "{part} does its steps in the wrong order."
    SWAPPED = "Two things have changed places in {part}."
    COMPARISON = "Check the comparison {part}: which way it points, and whether equal counts."
    AND_OR = "Must both conditions hold, or is one enough?"
    NOT_COPIED = "{part} is not copied, so a change made through one name shows in the other."
    WHOLE_NUMBERS = "{part} can be an array of whole numbers, which drops any fraction put in it."
    INDEX = "{part} picks out the wrong entries."
    COUNT = "{part} counts the wrong thing."
    HOLDER = "You need the `{new}` of {part} there, and not {part} itself."
    FIXED_NUMBER = "{part} is a fixed number, but what goes there depends on the inputs."
    WRONG_FUNCTION = "{part} is not the function that you need there."
    POWER = "{part} has the wrong power, or a power and a product are confused."
    NO_INDEX = "{part} is the whole array, where you need only what an index picks from it."
    PLACE_FOR_ENTRY = "{part} is a place in a list, not the value at that place."
    WRONG_NAME = "Do you need {part} there, or `{new}`?"
    ORDER = "It comes at the wrong moment. Check its order with the lines round it."
    OPERATOR = "`{new}` is the wrong operator in {part}."
    FIRST_BEST = "{part} must start at a value that any real one will beat."
    NUMBER = "{part} is not the right number there."
    NO_FIRST_ENTRY = "The list begins empty, so its first entry is never put in."
    # From here on, an edit puts something in. That can also make up for a slip made elsewhere.
    NO_MINUS = "{part} has the wrong sign."
    NOT_AVERAGED = "{part} is never divided by the number of rows, so it is a total, not a mean."
    NO_CONSTANT = "{part} is out by a constant factor."
    NOT_GATHERED = "{part} is still one number for each row. It needs a mean or a sum."
    NO_ROOT = "{part} is still in squared units."
    NOT_SQUARED = "{part} has not been squared."
    NO_ABS = "{part} can be negative, and you need only its size."
    NOT_FLAT = "{part} has the wrong shape. Make it flat."
    OFF_BY_ONE = "{part} is out by one."
    NO_FUNCTION = "{part} still has to go through `{new}`."
    NO_FACTOR = "{part} still has to be multiplied or divided by `{new}`."
    NO_TERM = "{part} still lacks a term, with `{new}` in it."

    @property
    def slip(self) -> str:
        return self.name.lower().replace("_", "-")


RANKS = {kind: rank for rank, kind in enumerate(Kind)}
ADDITIONS = list(Kind)[RANKS[Kind.NO_MINUS] :]
# Such a slip in an index, a power or a range is named after that.
ABOUT_A_VALUE = Kind.WRONG_NAME, Kind.NUMBER, Kind.OFF_BY_ONE, Kind.EXTRA_PART
# A sign or a factor can be put right anywhere on its way to the result.
SIGNS = Kind.WRONG_WAY_ROUND, Kind.SIGN, Kind.ADDS_OR_TAKES, Kind.NO_MINUS
FACTORS = Kind.NO_CONSTANT, Kind.NOT_AVERAGED
# There are hundreds of each of these, so a pair of edits holds at most one.
PLENTIFUL = (
    Kind.NO_INDEX,
    Kind.PLACE_FOR_ENTRY,
    Kind.WRONG_NAME,
    Kind.ORDER,
    Kind.NO_FUNCTION,
    Kind.NO_FACTOR,
    Kind.NO_TERM,
)
# Each has the results of a step that is left out, so it is looked for before any known slip.
LOST_STEPS = Kind.NOT_STORED, Kind.DOUBLE_EQUALS, Kind.RETURN_IN_LOOP
