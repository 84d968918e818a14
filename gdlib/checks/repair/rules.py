"""The common edits of one line. Each row is a kind of slip, the code with it, and the code without.

A capital letter stands for a piece of the learner's code, and $name for each word of that sort in
the Vocabulary. Backticks mark what a message quotes, if that is not the whole match.
"""

PIECES = {
    "A": ".*",
    "B": ".*",
    "C": ".*",
    "D": r"(?!.*\d[.e]-?\d).*",  # with no decimal in it, since nobody types one by accident
    "E": ".*",
    "N": r"\d[\d.e-]*",
    "R": ".*(sum|mean|std|var|max|min)",
    "S": "'.*'",
    "V": r"[^\W\d]\w*",
}

# Any one sign or function's name on the left, in place of any on the right.
RETYPINGS = """
    SIGN            + -  ->  + -
    ADDS_OR_TAKES   += -=  ->  += -=
    FLOOR_DIVISION  //  ->  /
    CARET           ^  ->  **
    POWER           * **  ->  * **
    MATRIX_PRODUCT  * @  ->  * @
    OPERATOR        + /  ->  *
    OPERATOR        *  ->  / +
    OPERATOR        /  ->  - //
    OPERATOR        -  ->  *-
    COMPARISON      < <= > >= == !=  ->  < <= > >= == !=
    AND_OR          and or  ->  and or
    SUM_FOR_MEAN    sum  ->  mean
    MEAN_FOR_SUM    mean  ->  sum
    WRONG_FUNCTION  sum mean median std var max min  ->  sum mean median std var max min
    WRONG_FUNCTION  abs sqrt square exp log tanh sign  ->  abs sqrt square exp log tanh sign
    WRONG_FUNCTION  max maximum argmax argmin  ->  max maximum argmax argmin
    WRONG_FUNCTION  permutation shuffle choice arange  ->  permutation shuffle choice arange
    WRONG_FUNCTION  column_stack vstack hstack  ->  column_stack vstack hstack
    WRONG_FUNCTION  zeros ones  ->  zeros ones
    WRONG_FUNCTION  append extend  ->  append extend
    WRONG_FUNCTION  uniform normal  ->  uniform normal
"""

# How a line stores its result. These hold even for a line whose formula is right.
STORES = """
    IN_PLACE        `A` += B  ->  A = A + B
    IN_PLACE        `A` -= B  ->  A = A - B
    IN_PLACE        `A` *= B  ->  A = A * B
    IN_PLACE        `A` /= B  ->  A = A / B
    EQUALS_MINUS    `A` = -B  ->  A = A - B
    EQUALS_MINUS    `A` = -B * C  ->  A = A - B * C
    DOUBLE_EQUALS   A == B  ->  A = B
    NOT_STORED      A  ->  $name = A
    FIRST_BEST      `A` = N  ->  A = np.inf
    FIRST_BEST      `A`, C = N, B  ->  A, C = np.inf, B
    FIRST_BEST      C, `A` = B, N  ->  C, A = B, np.inf
"""
# For a line that takes no notice of the value that it replaces.
AFRESH = "REPLACES  `A` = B  ->  A = A + B | A = A - B | A = A * B\n"
AFRESH_IN_A_LOOP = "FORGETS  V = B  ->  V = V + B | V = V - B | V = V * B"

CHANGES = """
    SIGN            -A  ->  A
    WRONG_WAY_ROUND A - B  ->  B - A
    WRONG_WAY_ROUND A @ B  ->  B @ A
    UPSIDE_DOWN     A / B  ->  B / A
    TRANSPOSE       A.T  ->  A
    TRANSPOSE       C * `A` @ B  ->  C * A.T @ B
    TRANSPOSE       `A` @ B  ->  A.T @ B
    TRANSPOSE       A @ `B`  ->  A @ B.T
    TRANSPOSE       np.dot(`V`, A)  ->  np.dot(V.T, A)
    TRANSPOSE       `V`.dot(A)  ->  V.T.dot(A)
    EXTRA_PART      A `+ D`  ->  A
    EXTRA_PART      A `- D`  ->  A
    EXTRA_PART      A `* D`  ->  A
    EXTRA_PART      A `/ D`  ->  A
    EXTRA_PART      A `** D`  ->  A
    EXTRA_PART      A `@ D`  ->  A
    EXTRA_PART      `D +` A  ->  A
    EXTRA_PART      `D -` A  ->  A
    EXTRA_PART      `D *` A  ->  A
    EXTRA_PART      `D /` A  ->  A
    EXTRA_PART      `D @` A  ->  A
    EXTRA_PART      `C`(A)  ->  A
    EXTRA_PART      `C`(A, B)  ->  A
    EXTRA_PART      `C`(A, B, E)  ->  A
    EXTRA_PART      A.`C`()  ->  A
    EXTRA_PART      A.`C`(B)  ->  A
    SWAPPED         A, B  ->  B, A
    SWAPPED         A, B, C  ->  B, A, C | A, C, B
    SWAPPED         A, B, C, E  ->  B, A, C, E | A, C, B, E | A, B, E, C
    SWAPPED         [A, B]  ->  [B, A]
    SWAPPED         C(A, B)  ->  C(B, A)
    SWAPPED         C(A, B, E)  ->  C(B, A, E) | C(A, E, B) | C(E, B, A)
    SWAPPED         A * B / C  ->  A * C / B
    SWAPPED         A + B - C  ->  A + C - B
    SWAPPED         (A + B) * C  ->  A * C + B
    OUT_OF_ORDER    C(E(A))  ->  E(C(A))
    OUT_OF_ORDER    E * R(A) * C(B)  ->  E * R(A * B)
    OUT_OF_ORDER    R(A) * C(B)  ->  R(A * B)
    NO_LIST         C(A, B)  ->  C([A, B])
    NO_LIST         C(A, B, D, E)  ->  C([A, B], D, E)
    SUM_FOR_MEAN    `sum`(A)  ->  np.mean(A)
    WRONG_FUNCTION  `abs`(A)  ->  np.square(A) | np.sign(A)
    WRONG_FUNCTION  `max`(A, B)  ->  np.maximum(A, B)
    WRONG_FUNCTION  `len`(A)  ->  np.sum(A)
    WRONG_FUNCTION  `np.mean`(A)  ->  A / len($array) | np.sum(A) / len($array)
    WRONG_FUNCTION  `np.sign`(A)  ->  A > 0
    AXIS            R()  ->  R(axis=0) | R(axis=1)
    AXIS            R(A)  ->  R(A, axis=0) | R(A, axis=1)
    AXIS            R(ddof=A)  ->  R(axis=0, ddof=A)
    AXIS            R(B, ddof=A)  ->  R(B, axis=0, ddof=A)
    AXIS            R(axis=A)  ->  R()
    AXIS            R(B, axis=A)  ->  R(B)
    AXIS            np.append(A, B)  ->  np.append(A, B, axis=0)
    DDOF            A.std()  ->  A.std(ddof=1)
    DDOF            A.std(axis=B)  ->  A.std(axis=B, ddof=1)
    DDOF            np.std(A)  ->  np.std(A, ddof=1)
    DDOF            np.std(A, axis=B)  ->  np.std(A, axis=B, ddof=1)
    WHOLE_NUMBERS   np.array(A)  ->  np.array(A, dtype=float)
    WHOLE_NUMBERS   np.zeros_like(A)  ->  np.zeros_like(A, dtype=float)
    RANGE           range(A)  ->  range(1, A) | range(0, A, $name)
    RANGE           range(A, B)  ->  range(B) | range(A, B, $name)
    RANGE           enumerate(A)  ->  enumerate(A, 1)
    INDEX           A[B]  ->  A | A[:, B]
    INDEX           A[:B]  ->  A[B:] | A[-B:]
    INDEX           A[B:]  ->  A[:B]
    INDEX           A[B:C]  ->  A[B:B + C]
    INDEX           A[S]  ->  A[$key]
    WRONG_NAME      V  ->  `$name`
    WRONG_NAME      A.C  ->  `A`
    NUMBER          N  ->  $number | -$number | N + 1 | N - 1 | 2 * N | 1 - N | 0 | 1
    FIXED_NUMBER    N  ->  `$unused` | len($array)
    NO_FIRST_ENTRY  []  ->  [$name]
"""

# The rest put in something that was left out, each in its own sort of place.
IN_A_LOOPS_HEAD = """
    DIRECTION           A  ->  reversed(A)
    ENTRIES_FOR_PLACES  A  ->  range(len(A))
"""
IN_A_COUNT = "OFF_BY_ONE  A  ->  A + 1 | A - 1"
ON_A_NAME = """
    NO_INDEX         A  ->  A[$index] | A[0] | A[1] | A[-1]
    PLACE_FOR_ENTRY  A  ->  $array[A]
    NOT_COPIED       A  ->  A.copy()
"""
ON_A_VALUE = """
    HOLDER       A  ->  A.`$attribute`
    NO_FUNCTION  A  ->  `$function`(A) | A.`$method`()
"""
ON_A_TERM = """
    NOT_GATHERED  A  ->  np.mean(A) | np.sum(A)
    NOT_FLAT      A  ->  np.ravel(A)
    NO_ROOT       A  ->  np.sqrt(A)
    NOT_SQUARED   A  ->  np.square(A)
    NO_ABS        A  ->  abs(A)
    NO_MINUS      A  ->  -A
    NO_CONSTANT   A  ->  A * 2 | A / 2 | A * $number
    NOT_AVERAGED  A  ->  A / len($array)
    NO_FACTOR     A  ->  A * `$factor` | A / `$unused`
    NO_TERM       A  ->  `1` - A | A + `$unused` | A - `$unused`
"""
