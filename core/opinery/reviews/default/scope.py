"""Whether a statement is claimed at all, is negated, and is about the product under review."""

import re

from opinery.reviews.default.cues import Sense
from opinery.reviews.default.mentions import Shape
from opinery.reviews.default.plausibility import SUPPLIED
from opinery.reviews.default.statement import Statement
from opinery.text.tags import NOUNS, VERBS, Tag
from opinery.text.vocabulary import word_set

_NEGATIONS = word_set("not never no without hardly barely rarely neither nor cannot fails failed dosent doesent dosnt")
_NO_NEGATION = word_set("only just doubt wonder mention")  # after "not" or "no"
# Negation passes through these: "doesn't seem to use", "no longer have to spend".
_TRANSPARENT = word_set("be have do seem appear think feel need get end go find notice worry see manage")
_ENDS_NEGATION = word_set("and so as when it just")
_NEGATION_REACH = 6
_BY_AMOUNT = Sense.USE, Sense.NEED, Sense.DEVOUR  # for these, "no" is an amount

_NEW_CLAUSE = re.compile(
    r"^.*\b(?:and|so|as|then|now|when) (?=(?:i|it|this|they|we|you|the|its|will|very)\b)|^.*\b(?=without )"
)
_ASKING = re.compile(
    r"(and |so )?(do|does|did|is|are|was|will|would|can|could|how|what|why|who|which|has|have|anyone)\b"
)
_WONDERING = re.compile(r"\b(not (know|sure|tell|say)|no idea|wonder\w*|curious|see|check\w*|shows?|tells?) .*\bhow\b")
_WISHING = re.compile(
    r"\b(wish\w*|hop(e|ed|es|ing|efully)|want\w*|look(ing)? for|expect(ed|ing)?|supposed|tips? for)\b"
)
_SUPPOSING = re.compile(r"\b(if|unless|whether|should|could|might|would(?! (say|think|recommend))|may|otherwise)\b")
_SUPPOSING_REACH = 8  # words; run-on text has no commas to end it
_COMMANDING = re.compile(
    r"(^|\b(so|please|plz|pls|just|and|or) )$"
    r"|(?<!\bi )(?<!we )(?<!you )(?<!they )\b(do not|never)( even| ever)? $"
)
_RECOMMENDING = re.compile(r"\b(for|to) (anyone|someone|anybody|people|those) who")
_REGRETTING = re.compile(r"\bwish (i|we) (did|had|would) (not|never)( have)?$")
_PURPOSE = re.compile(
    r"(?<!\bway )(?<!fails )(?<!failed )(?<!helps )(?<!\bable )(?<!unable )"
    r"(?<!seems )(?<!\bgoing )\bto $"
)
_PERSON = re.compile(
    r"\b(i|we|he|she|family|wife|husband)( (am|are|have|do|did|also|usually|normally|really|always|just))* $"
)
_PEOPLES_VERBS = word_set("use drink eat consume need")
_FORCED = re.compile(r"\b((have|has|had|having|forced|need) to|makes? (you|me)) $")
_DELIBERATING = re.compile(r"(to|and) (decide|choose|write|read|research|review|shop|explore|look|visit|enjoy)\b")
_OTHER = re.compile(
    r"\b(my|our|the|his|her) (old|older|previous|last|former|earlier|prior|other)\b"
    r"(?! (time|day|week|month|year|update))"
    r"|\b(other|most) (\w+ )?(?!this|reviews)\w+s\b"
    r"|\b(traded|replace[ds]?|replacing|replacement for|instead of|tired of|rid of)\b"
    r"|\b(came|switched|coming|went|going|moved) from\b|\bused to $|\bwere .*\btheir\b"
)
_TWO_NAMES = re.compile(r"(?!it |this |\w+ed )\w+ and (?!it |this |i |also |just )\w+ ")
_FURTHEST_OTHER = 6  # words between it and the mention
_THIS = re.compile(r"\b(this|these|it|new|now|and|with|for)\b(?! (my|our|a) )")
_COMPARING = re.compile(r"\b(than|as|to|with|unlike|like) $")
_THAN_THIS = re.compile(r"\b(than|compared (to|with)) (this|these|the new|my new|our new)\b")


def is_negated(statement: Statement) -> bool:
    words = statement.words
    end = statement.cue if statement.shape is Shape.SUBJECT else statement.first
    start = (
        statement.noun + 1 if statement.shape is Shape.SUBJECT and end > statement.noun + 1 else statement.clause_start
    )
    for index in reversed(range(max(start, end - _NEGATION_REACH), end)):
        word, tag = words[index], statement.tags[index]
        if word in _NEGATIONS:
            is_amount = word == "no" and statement.lead < index < statement.noun and statement.sense in _BY_AMOUNT
            return words[index + 1] not in _NO_NEGATION and not is_amount
        if word in _ENDS_NEGATION and words[index - 1] not in ("not", "think"):
            return False
        if word == "good" and statement.shape is not Shape.COMPOUND:  # "not good battery drains"
            return False
        if (tag in VERBS or tag in NOUNS) and statement.lemmas[index] not in _TRANSPARENT:
            return False
    return False


def why_no_claim(statement: Statement) -> str | None:
    clause = "".join(f"{word} " for word in statement.before)
    before = _NEW_CLAUSE.sub("", clause)
    ends_in_question_mark = statement.words[statement.clause_end : statement.clause_end + 1] == ["?"]
    if (ends_in_question_mark and _ASKING.match(clause)) or _WONDERING.search(before):
        return "a question"
    if _WISHING.search(before) and not _RECOMMENDING.search(before):
        return "a wish"
    if _SUPPOSING.search(" ".join(before.split()[-_SUPPOSING_REACH:])) and statement.phrase != "waste of":
        return "a supposition"
    if not statement.has_object:
        return None
    if _is_advice(statement, before):
        return "advice"
    if statement.sense is Sense.SAVE and _PURPOSE.search(before):
        return "a purpose"
    if (
        statement.phrase == "need"
        and statement.resource in SUPPLIED
        and {"more", "extra"}.intersection(statement.modifiers)
    ):
        return "a wish for more"
    return "what people do, not the product" if _is_peoples_doing(statement, before) else None


def _is_advice(statement: Statement, before: str) -> bool:
    """ "Save your money", but not the clipped "Waste money" or "Consume less water"."""
    if statement.words[statement.cue] != statement.lemmas[statement.cue] or not _COMMANDING.search(before):
        return False
    is_thrift = statement.resource in ("money", "buck", "cash", "dollar") and statement.phrase != "waste"
    is_forbidding = "not" in before.split()
    return is_thrift or is_forbidding or bool({"your", "ur", "yourself"}.intersection(statement.modifiers))


def _is_peoples_doing(statement: Statement, before: str) -> bool:
    if {"too", "less", "fewer", "half"}.intersection(statement.modifiers) or _FORCED.search(before):
        return False
    if statement.phrase == "take":
        return bool(_DELIBERATING.match(" ".join(statement.after)))
    return statement.phrase == "spend" or (statement.phrase in _PEOPLES_VERBS and bool(_PERSON.search(before)))


def is_regretted(statement: Statement) -> bool:
    return statement.phrase in ("waste", "spend") and bool(_REGRETTING.search(" ".join(statement.before)))


def is_turned_round(statement: Statement) -> bool:
    return bool(_THAN_THIS.search(" ".join(statement.after)))


def is_of_another_product(statement: Statement) -> bool:
    before = "".join(f"{word} " for word in statement.before)
    if statement.tags[statement.cue] == Tag.VBD and _TWO_NAMES.fullmatch(before):  # "Canon and HP ate ink"
        return True
    if not (others := list(_OTHER.finditer(before))):
        return False
    between = before[others[-1].end() :]
    is_compared = _COMPARING.search(before[: others[-1].start()]) and between.count(" ") <= 1
    return between.count(" ") <= _FURTHEST_OTHER + 1 and not _THIS.search(between) and not is_compared
