"""What each situation that a comparison can find is worth, from 0 to 1.

The values were tuned on labelled pairs, and only their order and their side of the thresholds in
`clash` matter: 0.7 or more is a conflict. tests/conflicts/comparison/test_scores.py has an example
of each. After changing one, run benchmarks/conflicts/score.py.

A *telling* word is one that the vocabulary does not list as common.
"""

# A demand and a ban get the product of three scores, one for each of the next three questions.

# 1. Is the banned thing what the demand asks for? (`sameness`)

# The demand lacks the ban's head word.
SAME_VERB_BAN_ADDS_OBJECT = 0.6
SAME_VERB_OTHER_OBJECT = 0.3
DEMAND_ONLY_QUALIFIES_BANNED_THING = 0.3
# The demand has the head word, but not all the words that describe it.
ONE_SORT_BANNED_ALL_DEMANDED = 0.8
ONE_SORT_BANNED_ALWAYS_DEMANDED = 0.78
ONE_SORT_OF_TELLING_THING_BANNED = 0.5
ONE_SORT_OF_COMMON_THING_BANNED = 0.3
THINGS_PARTLY_ALIKE = 0.3
# The demand has the whole thing, but not the ban's verb.
OTHER_VERB_SAME_WAY = 0.85
PLAIN_USE_OF_BANNED_THING = 0.8
OTHER_VERB_SAME_THING = 0.35
# The demand has every word of the ban.
SAME_THING_WITH_MORE_DETAIL = 0.89
SAME_COMMON_WORD = 0.88
BANNED_NAME_QUALIFIES_THING = 0.85
KEPT_IN_BANNED_PLACE = 0.85
BANNED_ACT_NAMED_IN_THING = 0.75
SOFT_BAN_AGAINST_SPECIAL_USE = 0.65
BANNED_WORDS_SCATTERED = 0.6
BANNED_WORD_QUALIFIES_THING = 0.55
ACTS_IN_BANNED_PLACE = 0.5
BANNED_ACT_ONLY_MENTIONED = 0.5
BANNED_THING_HANDLED_NOT_USED = 0.5
BANNED_THING_ONLY_MENTIONED = 0.4
BANNED_CODE_AS_PLAIN_WORD = 0.3
COMMON_WORD_IN_OTHER_USE = 0.3

# 2. Is there a case that both speak of? (`polarity`)

# The ban covers all of the demand's case.
ABSOLUTE_DEMAND_WITHIN_BAN = 0.95
DEMAND_WITHIN_BAN = 0.9
DEMAND_WITHIN_SOFT_BAN = 0.85
DEMAND_MISSED_BY_EXCEPTION = 0.85
DEMAND_MAY_BE_RARE_CASE = 0.68
DEMAND_MAY_BE_THE_EXCEPTION = 0.6
DEMAND_MAY_ONLY_SAY_HOW = 0.6
# The ban is on one place for the thing.
BANNED_PLACE_NONE_DEMANDED = 0.55
BANNED_PLACE_OTHER_DEMANDED = 0.35
# The demand covers all of the ban's case.
BAN_WITHIN_ABSOLUTE_DEMAND = 0.88
BAN_BARELY_NARROWER = 0.8
BAN_WITHIN_DEMAND = 0.6
BAN_NARROWED_BY_RELATIVE_CLAUSE = 0.55
# They name different cases in one role, such as two places.
ALL_CASES_TAKE_IN_BANNED_CASE = 0.85
ALL_CASES_BESIDE_BANNED_CASE = 0.65
SEPARATE_CASES = 0.35
# They name cases in different roles, such as a place and a purpose, so one case can have both.
CROSSING_CASES_ABSOLUTE_DEMAND = 0.85
CROSSING_CASES = 0.75
CROSSING_CASES_WITH_ROOM = 0.5

# 3. Do both insist? (`polarity`)

WEAKER_SIDE_IS_PLAIN = 0.98
WEAKER_SIDE_IS_SOFT = 0.95
BOTH_SIDES_ARE_SOFT = 0.6
WAIVER_AGAINST_ABSOLUTE_DEMAND = 0.9
WAIVER_AGAINST_DEMAND = 0.6
EXCESS_BANNED_ALL_DEMANDED = 0.9
ONLY_EXCESS_BANNED = 0.5
RARE_LEAVE_AGAINST_FLAT_BAN = 0.85
RARE_LEAVE_AGAINST_LOOSE_BAN = 0.5

# The most that the product can be if the ban is soft or names an exception. It is just short of
# firm, so that unrelated headings still weaken it.
MOST_FOR_BAN_WITH_ROOM = 0.89
# This one stands by itself, in place of the product.
PREFERENCE_REVERSED = 0.95

# Two choices (`alternatives`)

# Rival tools or ways, such as npm and pnpm.
RIVALS_FOR_SAME_SUBJECT = 0.95
RIVAL_INSISTS_ON_WIDER_SUBJECT = 0.88
RIVAL_FOR_ALL_AGAINST_NEAR_SUBJECT = 0.85
RIVAL_FOR_ALL_AGAINST_FAR_SUBJECT = 0.6
RIVALS_FOR_CLOSELY_NESTED_SUBJECTS = 0.8
RIVALS_FOR_LOOSELY_NESTED_SUBJECTS = 0.72
RIVALS_FOR_SAME_JOB_ALIKE_SUBJECTS = 0.72
RIVALS_FOR_SAME_JOB_OTHER_SUBJECTS = 0.6
RIVALS_FOR_OVERLAPPING_SUBJECTS = 0.6
RIVALS_FOR_OTHER_SUBJECTS = 0.3
MOST_FOR_RIVALS_ON_OTHER_CONDITIONS = 0.6
# Products of which a project keeps one get at least this, whatever their subjects.
PRODUCTS_FOR_ONE_JOB = 0.8
PRODUCTS_IN_OTHER_CIRCUMSTANCES = 0.6
# Opposite qualities, such as singular and plural.
QUALITIES_OF_SAME_SUBJECT = 0.9
QUALITY_INSISTS_ON_WIDER_SUBJECT = 0.85
QUALITIES_OF_CLOSELY_NESTED_SUBJECTS = 0.8
QUALITIES_OF_IMPLIED_SUBJECT = 0.75
ABSOLUTE_QUALITY_FOR_WHOLE_JOB = 0.75
QUALITIES_OF_LOOSELY_NESTED_SUBJECTS = 0.6
QUALITY_FOR_WHOLE_JOB = 0.55
QUALITIES_OF_OVERLAPPING_SUBJECTS = 0.55
QUALITIES_SHARE_ONE_WORD = 0.3
# Ways, places and actors that no vocabulary lists.
ONLY_WAY_AGAINST_ANOTHER = 0.85
ROUTE_AGAINST_DIRECT_ACCESS = 0.85
TWO_PLACES_FOR_ONE_THING = 0.8
TWO_PLACES_FOR_ONE_WORD = 0.3
NAMED_WAYS_THAT_COMPETE = 0.75
NAMED_WAYS_THAT_MAY_COMBINE = 0.6
UNNAMED_WAYS = 0.5
NAMED_WAYS_FOR_NESTED_SUBJECTS = 0.4
NAMED_WAYS_HARDLY_RIVALS = 0.3

# Two limits (`bounds`)

SAME_QUANTITY = 0.99
SAME_PRODUCT_VERSION = 0.9
QUANTITY_SLIGHTLY_NARROWER = 0.85
SAME_QUANTITY_ONE_WITHOUT_UNIT = 0.8
NESTED_INDENTS_OR_DEPTHS = 0.8
QUANTITIES_DIFFER_IN_VERB = 0.75
QUANTITY_MUCH_NARROWER = 0.65
QUANTITIES_SHARE_WORDS = 0.6
OTHER_SORT_OF_TIME = 0.55
QUANTITIES_SHARE_ONE_WORD = 0.45
QUANTITY_WITHOUT_SUBJECT = 0.3
BARE_NUMBERS_SHARE_ONE_WORD = 0.3
MOST_FOR_BOUND_WITHIN_RANGE = 0.4

# Factors for a doubt about the whole mandate. Each takes even a score of 1 below a conflict.

UNDER_UNRELATED_HEADINGS = 0.69
MAY_NOT_BE_A_DEMAND = 0.69
HELD_BACK_IN_PROSE = 0.69
SET_ASIDE_BY_ITS_FILE = 0.695
