"""The kinds of slip that an edit can undo, and what to say of each without giving the answer."""

from enum import Enum, IntEnum
from typing import NamedTuple


class Odds(IntEnum):
    """How often learners make a slip. The likeliest are tried first."""

    LIKELY = 1
    POSSIBLE = 2
    RARE = 3
    LAST_RESORT = 4
    ONLY_TOGETHER = 5  # with the rest of its family


PATCHES = "NO_MINUS NO_CONSTANT NO_FACTOR NO_TERM NOT_AVERAGED WRONG_PART"
SIGNS = "WRONG_WAY_ROUND SIGN ADDS_OR_TAKES NO_MINUS A_SIGN"


class Kind(Enum):
    """Where two edits both work, a teacher would pick the one that is listed first."""

    RETURN_IN_LOOP = "It is inside the loop, so the function ends the first time round."
    FORGETS = "Each time round the loop, it forgets what came before."
    EQUALS_MINUS = "It replaces {part} instead of taking something from it. Is that =- for -=?"
    REPLACES = "It replaces {part}, when it should build on the old value."
    BUILDS_ON = "It builds on the old value of {part}, when it should replace it."
    ADDS_FOR_APPEND = "{part} does not put the value in the list as one new entry."
    DOUBLE_EQUALS = "== only asks whether two things are equal. It stores nothing."
    NOT_STORED = "It works out a value, but no name keeps it."
    STORES_NONE = (
        "{part} changes its list in place and gives back None, which this line then stores."
    )
    IN_PLACE = (
        "It changes the array {part} in place, so any other name or list that holds that array "
        "sees the change too. Make a new array instead."
    )
    OUTSIDE_LOOP = "It is outside the loop, so it does not happen each time round."
    INSIDE_LOOP = "It is inside the loop, so it happens again each time round."
    INDENTATION = "Check its indentation: which block does it belong to?"
    FLOOR_DIVISION = "// throws away the fraction."
    CARET = "In Python, ^ is not a power."
    NO_BRACKETS = "A pair of brackets is missing, so Python combines the parts in the wrong order."
    BRACKET_MISPLACED = "A bracket is in the wrong place, so it takes in too much or too little."
    EXTRA_BRACKETS = "A pair of brackets holds together parts that should not be combined first."
    NO_LIST = "{part} is given separate values where it takes one list of them."
    NO_ZIP = "The loop takes each of {part} whole. To go through them side by side, use `zip`."
    PRODUCT_OF_SUMS = (
        "{part} gathers the rows first and multiplies afterwards. Each row needs its own product."
    )
    SUM_FOR_MEAN = "{part} adds the numbers up. Is a total what you need?"
    MEAN_FOR_SUM = "{part} divides by how many numbers there are. Should it, here?"
    DDOF = "Check what {part} divides by: n, or n - 1? Its `ddof` decides."
    AXIS = "Check which way {part} works: down each column, along each row, or over everything."
    RANGE = "Check the numbers that {part} counts through: where they start, step and stop."
    WRONG_WAY_ROUND = "The two sides of {part} are the wrong way round."
    SIGN = "Check the sign of {part}."
    ADDS_OR_TAKES = "Check its sign: should it add, or take away?"
    NO_MINUS = "{part} has the wrong sign."
    A_SIGN = "A minus is lost or extra, or a subtraction is the wrong way round."
    BREAK_OR_CONTINUE = "`break` leaves the loop, and `continue` only goes on to its next round."
    ENTRIES_FOR_PLACES = "The loop goes through the entries of {part}, not through their places."
    DIRECTION = "Check the order in which the loop goes through {part}."
    MATRIX_PRODUCT = "Check the kind of product in {part}: * goes number by number, and @ adds up."
    TRANSPOSE = "Check which way round {part} is: are its rows what you need, or its columns?"
    SWAPPED = "Things have changed places in {part}."
    COMPARISON = "Check the comparison {part}: which way it points, and whether equal counts."
    AND_OR = "Must both conditions hold, or is one enough?"
    OPPOSITE = "{part} says the opposite of what you need."
    NOT_COPIED = "{part} is not copied, so a change made through one name shows in the other."
    WHOLE_NUMBERS = "{part} can be an array of whole numbers, which drops any fraction put in it."
    LIST_FOR_ARRAY = "{part} is a list, and a list does not do arithmetic as an array does."
    INDEX = "Check which entries {part} picks out."
    WHOLE_FOR_MEAN = "{part} is the whole column. Do you need every value there, or their mean?"
    WHOLE_COLUMN = "{part} is the whole column, where the formula has one number that describes it."
    NO_INDEX = "{part} is the whole array. Do you need all of it here?"
    COUNT = "Check what {part} counts."
    PLACE_FOR_ENTRY = "{part} is a place in a list, not the value at that place."
    HOLDER = "Do you need {part} itself, or something that it holds?"
    NOT_UPDATED = (
        "A line is missing from the block under it: {part} is not brought up to date there."
    )
    OUTSIDE_NAME = "{part} comes from outside your function. Work from its inputs."
    WRONG_NAME = "Is {part} the value that you need?"
    FIXED_NUMBER = "{part} is a fixed number, but what goes there depends on the inputs."
    STORED_ELSEWHERE = "The result goes into {part}, but it is needed under another name."
    ORDER = "It comes at the wrong moment. Check its order with the lines round it."
    ORDER_OF_STEPS = "{part} does the right things in the wrong order. Which comes first?"
    WRONG_FUNCTION = "Is {part} the function that you need?"
    OPERATOR = "Check the operator in {part}."
    POWER = "Check the power in {part}."
    NUMBER = "Is {part} the right number?"
    EXTRA_COUNT = "{part} brings in the number of rows once too often."
    EXTRA_PART = "Should {part} be there?"
    ROUNDED = "{part} throws away part of the number. Keep it as it is."
    NOT_AVERAGED = "{part} is never divided by the number of rows, so it is a total, not a mean."
    NOT_GATHERED = "{part} is still one number for each row. They need bringing together."
    NOT_SQUARED = "A power is missing from {part}."
    NOT_FLAT = "Check the shape of {part}: is it flat, a column or a row?"
    NO_CONSTANT = "{part} is out by a constant factor. Compare it with the formula."
    NO_ROOT = "{part} is still in squared units."
    NO_ABS = "{part} can be negative. Do you want its sign, or only its size?"
    NO_FUNCTION = "{part} still has to go through a function."
    NO_FIRST_ENTRY = "The list begins empty. Is its first entry ever put in?"
    OFF_BY_ONE = "{part} is out by one."
    NO_FACTOR = "{part} still has to be multiplied or divided by something."
    NO_TERM = "Something still has to be added to {part}, or taken from it."
    NO_OPTION = "{part} needs one more option to do what you want."
    FIRST_BEST = "It starts at {part}. Can any real value beat that?"
    EXTRA_LINE = "It spoils a value that was right without it."
    WRONG_PART = "This line does not work out what it should."

    @property
    def is_patch(self) -> bool:
        """Could this edit be making up for a slip that was made somewhere else?"""
        return self.name in PATCHES.split()

    @property
    def is_sign(self) -> bool:
        return self.name in SIGNS.split()

    @property
    def slip(self) -> str:
        return self.name.lower().replace("_", "-")


class Splice(NamedTuple):
    """New text for part of a line."""

    start: int
    end: int
    new: str
    kind: Kind
    odds: Odds
    part: str  # the piece of the old line to name in a message
    within: str = ""  # what is round that piece
    family: str = (
        ""  # a slip made once is often made everywhere: such splices are also tried together
    )
