"""What to say in place of each of Python's and NumPy's commoner errors."""

NUMBER = r"'?(?:numpy\.)?(?:int|float|bool)\w*'?"
ARRAY = r"'?numpy\.ndarray'?"
LIST = r"'?(?:list|tuple|range)'?"
FUNCTION = r"(?:builtin_function_or_method|function|method|numpy\.\w*[Ff]unc\w*)"
SHAPE = r"(\([\d, ]*\))"
TIMES = "To multiply a bracket, put * in front of it."
TO_ARRAY = "np.array(...) turns a list into an array."

FIRST_CELL = "Run the lesson's first cell, or put `{}` above your code."
IMPORTS = {
    "np": FIRST_CELL.format("import numpy as np"),
    "gdlib": FIRST_CELL.format("import gdlib"),
    "numpy": "The lessons call it `np`.",
    "math": "Put `import math` above your code, or use NumPy's functions, such as `np.sqrt`.",
    "random": "Put `import random` above your code.",
    "statistics": "Put `import statistics` above your code.",
    "pd": "Put `import pandas as pd` above your code.",
    "plt": "Put `import matplotlib.pyplot as plt` above your code.",
}

# A pattern in a syntax error's text and its line, and what to say. The first fit is used.
SYNTAX = [
    ("character '[×·⋅∙]", "write * to multiply."),
    ("character '÷", "write / to divide."),
    ("character '[−–—]", "that dash is not Python's minus. Type - from the keyboard."),
    ("character '[²³]", "write a power with **, as in x**2."),
    ("character '√", "write a square root as np.sqrt(x)."),
    ("character '[“”‘’]", "those quotes are curly. Type straight ones from the keyboard."),
    ("character '[€£°]", "write the number alone, without its unit."),
    (r"^invalid syntax.*[\d)] +x +[\d(]", "write * to multiply."),
    ("invalid decimal", "a number runs into a name. To multiply, write 2 * x, not 2x."),
    ("leading zeros", "write a number with no commas and no 0 in front, as in 1050.5."),
    ("expected ':'", "a line that begins with def, for, if, else or while ends with a colon."),
    ("expected an indented", "the lines under a colon must be indented, by four spaces."),
    ("indent|tabs", "it is not indented as far as the other lines of its block, or is further."),
    ("'return' outside", "`return` belongs inside the function. Indent it."),
]

# A pattern in the error's type and text, the slip's name, and what to say. The first fit is used.
WORDINGS = [
    (r"for \^|bitwise_xor", "caret", "Python writes a power as **, not ^."),
    (
        rf"{NUMBER} object is not callable",
        "number-called",
        f"a number is followed by a bracket, as if it were a function. {TIMES}",
    ),
    (
        rf"({ARRAY}|{LIST}) object is not callable",
        "array-called",
        "an array or a list is followed by round brackets. An entry is picked with square ones. "
        f"{TIMES}",
    ),
    (
        rf"'{FUNCTION}' object is not subscriptable",
        "square-call",
        "a function is followed by square brackets. A call needs round ones.",
    ),
    (
        rf"'{FUNCTION}'|type {FUNCTION}",
        "not-called",
        "a function is used without being called. It needs round brackets after its name, with "
        "any inputs inside them.",
    ),
    (
        r"ndarray' object has no attribute '(relu|backward|grad|value)'",
        "array-for-tensor",
        "`.{0}` belongs to a Tensor, and this is a plain array.",
    ),
    (
        r"NoneType",
        "none-used",
        "a value there is None. That comes from a function with no `return`, or from one that "
        "works in place, such as `append` or `shuffle`. "
        "Call such a one on its own line, with no =.",
    ),
    (
        r"UnboundLocalError.*'(\w+)'",
        "no-first-value",
        "`{0}` is used before the function has given it a value. Give it a first value higher up, "
        "above any loop. If it is also the name of a function that you call, rename yours.",
    ),
    (
        rf"{NUMBER} object is not iterable",
        "number-looped",
        "it tries to go through one number as if it were a list. To count up to a number, use "
        "range(...).",
    ),
    (
        r"unpack non-iterable",
        "unpacking",
        "there are several names on the left of =, but only one value on the right.",
    ),
    (
        r"too many values to unpack",
        "unpacking",
        "there are more values than names to put them in. A loop over two arrays side by side "
        "needs `zip`.",
    ),
    (
        r"not enough values to unpack",
        "unpacking",
        "there are more names than values to put in them.",
    ),
    (
        rf"{NUMBER} object (is not subscr|does not support item)|index to scalar|0-dimensional,",
        "number-indexed",
        "it picks an entry out of something that is only one number.",
    ),
    (
        rf"{NUMBER} has no len|len\(\) of unsized",
        "number-indexed",
        "it asks for the length of something that is only one number.",
    ),
    (r"too many indices", "index", "it gives a row and a column, but that array is flat."),
    (
        r"index (-?\d+) is out of bounds.* size (\d+)",
        "past-the-end",
        "it asks for entry {0} of an array of length {1}. Counting starts at 0.",
    ),
    (
        r"index out of range|from empty list",
        "past-the-end",
        "it asks for an entry that the list does not have. Counting starts at 0.",
    ),
    (
        r"only integer scalar arrays|ndarray' object cannot be interpreted",
        "array-for-count",
        "a whole array is given where one whole number is needed, such as a count or a place in "
        "a list.",
    ),
    (
        r"(list|tuple)' object cannot be interpreted as an int",
        "array-for-count",
        "a list is given where one whole number is needed.",
    ),
    (
        r"only integers, slices|indices must be|cannot be interpreted as an int|sequence of int",
        "not-whole",
        "a place in a list, or a count, must be a whole number. Is it a value instead, or the "
        "result of a / ?",
    ),
    (
        r"multiply sequence|concatenate (list|tuple)|(operand|between).*'(list|tuple|range)'",
        "list-for-array",
        f"a list does not do arithmetic as an array does. {TO_ARRAY}",
    ),
    (
        rf"{LIST} object has no attribute '(mean|sum|std|min|max|T|shape)'",
        "list-for-array",
        f"`.{{0}}` belongs to arrays, and this is a list. {TO_ARRAY}",
    ),
    (
        r"'(tuple|range)' object does not support item|Unsupported type.*range",
        "unchangeable",
        "a tuple or a range cannot be changed. Make a list or an array of it.",
    ),
    (
        rf"{ARRAY} object has no attribute 'append'",
        "array-for-list",
        "`append` belongs to lists, and this is an array. A list starts with square brackets, "
        "as in [start].",
    ),
    (
        r"ndarray' object has no attribute '(abs|sqrt|square|exp|log|tanh|len|median|average)'",
        "no-such-method",
        "`{0}` is not written after an array with a dot. It is a function, with the array inside "
        "its brackets.",
    ),
    (
        rf"{NUMBER} object has no attribute '(\w+)'",
        "no-such-method",
        "`.{0}` is asked of something that is only one number.",
    ),
    (
        r"has no attribute '(\w+)'",
        "no-such-method",
        "there is no `.{0}` on that. Check its spelling, and what comes before the dot.",
    ),
    (
        r"truth value of an? ",
        "array-for-condition",
        "a whole array is used where Python needs one True or False. Compare single numbers, or "
        "use a function of NumPy's that works on each entry.",
    ),
    (
        r"arrays can be converted to Python scalars|__round__",
        "array-for-number",
        "a whole array is given to a function that takes one number. NumPy's functions, such as "
        "np.sqrt, take arrays.",
    ),
    (
        r"array element with a sequence|inhomogeneous",
        "uneven",
        "an array is put where one number should go, or its parts differ in length.",
    ),
    (
        rf"(?:broadcast|remapped).*?{SHAPE}.*?{SHAPE}",
        "shapes",
        "arrays of shapes {0} and {1} are combined number by number, and their sizes do not match.",
    ),
    (
        r"matmul.*size (\d+) is different from (\d+)",
        "shapes",
        "the two sides of @ do not fit: the left has {1} columns, and the right has {0} rows.",
    ),
    (
        rf"shapes {SHAPE} and {SHAPE} not aligned",
        "shapes",
        "shapes {0} and {1} do not fit in a product. The left needs as many columns as the right "
        "has rows.",
    ),
    (
        r"matmul|operand type\(s\) for @",
        "shapes",
        "@ needs an array on each side, and one side is a single number.",
    ),
    (
        r"input arrays? (dimensions|must have)|cannot be concatenated",
        "shapes",
        "the arrays that are being joined do not have matching shapes.",
    ),
    (
        r"cannot reshape|equal division",
        "shapes",
        "the array does not divide evenly into that shape.",
    ),
    (r"AxisError", "axis", "that array has no such axis. A flat array has only axis 0."),
    (
        r"Cannot cast ufunc",
        "integer-array",
        "a fraction is stored in an array of whole numbers. Multiply the array by 1.0 first.",
    ),
    (
        r"Cannot interpret.*data type|Field elements must",
        "no-list",
        "NumPy was given separate numbers where it needs one list. Put square brackets round them.",
    ),
    (
        r"bitwise_|'invert'|for [&|]:",
        "brackets",
        "& and | act before a comparison does. Put brackets round each comparison.",
    ),
    (
        r"boolean (subtract|negative)",
        "true-false-arithmetic",
        "True and False cannot be subtracted from each other. Compare them instead.",
    ),
    (
        r"(\w+)\(\) missing \d+ required.*?: (.*)",
        "inputs",
        "`{0}` needs more inputs than it is given. It lacks {1}.",
    ),
    (r"([^\W_]\w*)\(\) takes", "inputs", "`{0}` is given the wrong number of inputs."),
    (r"<lambda>\(\) (takes|missing)", "inputs", "a function is given the wrong number of inputs."),
    (r"unexpected keyword argument '(\w+)'", "inputs", "that function has no option called `{0}`."),
    (r"KeyError: '(\w+)'", "no-such-key", "nothing has been stored under '{0}' yet."),
    (r"KeyError", "no-such-key", "it looks up something that is not a key of the dictionary."),
    (
        r"operand type.*?'([A-Z]\w*|dict)'",
        "holder",
        "arithmetic needs numbers, and one side is a {0}.",
    ),
    (r"ZeroDivisionError", "division-by-zero", "it divides by 0."),
    (r"OverflowError", "overflow", "a number has grown too large to hold."),
    (
        r"math domain error|expected a \w+ input",
        "domain",
        "it takes a root or a log of a number that has none.",
    ),
    (r"RecursionError", "calls-itself", "the function calls itself without end."),
    (
        r"No module named '(\w+)",
        "missing-package",
        "it needs the package `{0}`, which is not installed here.",
    ),
    (r"MemoryError", "out-of-memory", "it needs more memory than there is."),
]
