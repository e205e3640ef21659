"""What a stemmer does not know about English."""

STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren as at be because been before being both but by can could
    couldn did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers
    herself him himself his how i if in into is isn it its itself just me more most my myself no nor not of on once
    only or other our ours ourselves own same she should shouldn so some such than that the their theirs them
    themselves then there these they this those through to too until very was wasn we were weren what when where
    which while who whom why will with would wouldn you your yours yourself""".split()  # noqa: SIM905
)

# Questions use the base form ("what did we choose?") where memories use the past ("we chose").
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, deal dealt, draw drew drawn, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
    fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, lead led, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid,
    rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, swim swam swum, take took taken, teach taught, tell told, think thought,
    throw threw thrown, tooth teeth, understand understood, wake woke woken, wear wore worn, woman women,
    write wrote written
"""
BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}
