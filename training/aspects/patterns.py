"""Sentences put together from a subject, a verb of using or saving, an amount and a resource."""

import random

from training.aspects.marked import Marked, parsed

_SUBJECTS = (
    "It|It|This|This thing|The machine|This vacuum|The laptop|This dryer|Our fridge|The heater|This mower|The router|"
    "This washer|The unit|This model|The app|The dishwasher|This fan|The generator|My new one|It also|It really"
).split("|")
_NOT_THIS = "My old one|Our previous machine|My last model|The one I had before|Our old unit|My friend's one".split("|")
_RESOURCES = (
    "water electricity power energy gas fuel ink toner paper detergent soap oil battery data memory space coffee salt"
).split()
_USING = ("use", "uses"), ("consume", "consumes"), ("need", "needs"), ("go through", "goes through")
_USING += ("require", "requires"), ("eat up", "eats up"), ("burn", "burns"), ("use up", "uses up"), ("take", "takes")
_MUCH = (
    "a lot of|too much|so much|way too much|tons of|a ton of|lots of|more|much more|far more|a huge amount of|"
    "quite a bit of|an awful lot of|excessive|twice the|loads of|a crazy amount of|a little too much"
).split("|")
_LITTLE = (
    "very little|less|much less|far less|a lot less|hardly any|almost no|so little|minimal|half the|very less|"
    "a tiny amount of|next to no|barely any|way less|a fraction of the"
).split("|")
_DENIED = "much|a lot of|too much|as much|that much|a ton of|very much".split("|")
_HIGH, _LOW = (
    "high|too high|excessive|terrible|more|heavy|huge".split("|"),
    "low|very low|minimal|less|great".split("|"),
)


def patterned_remark(dice: random.Random) -> Marked:
    pick = dice.choice
    it, (use, uses), what, other = pick(_SUBJECTS), pick(_USING), *dice.sample(_RESOURCES, 2)
    both = f"{what}# and {other}#" if dice.random() < 0.25 and what != "power" else f"{what}#"
    sign, line = pick(
        [
            ("-", f"{it} {uses} {pick(_MUCH)} {both}"),
            ("+", f"{it} {uses} {pick(_LITTLE)} {both}"),
            ("-", f"{uses.capitalize()} {pick(_MUCH)} {both}"),
            ("+", f"{uses.capitalize()} {pick(_LITTLE)} {both}"),
            ("+", f"{it} {pick(['does not', 'did not', 'does not seem to'])} {use} {pick(_DENIED)} {both}"),
            ("+", f"{it} works well without {pick(['using', 'wasting', 'consuming'])} {pick(_DENIED)} {both}"),
            ("-", f"{it} {pick(['wastes', 'guzzles', 'hogs', 'devours'])} {pick(['', 'a lot of ', 'so much '])}{both}"),
            ("+", f"{it} {pick(['saves', 'saves me', 'conserves', 'has saved us'])} {pick(['', 'a lot of '])}{both}"),
            ("-", f"The {both} {pick(['consumption', 'usage', 'use'])} is {pick(_HIGH)}"),
            ("+", f"The {both} {pick(['consumption', 'usage', 'use'])} is {pick(_LOW)}"),
            ("", f"{pick(_NOT_THIS)} {pick(['used', 'wasted', 'went through', uses])} {pick(_MUCH)} {both}"),
            ("", pick([f"Does it {use} a lot of {both}?", f"I hope it {uses} {pick(_LITTLE)} {both}"])),
        ]
    )
    return parsed(line.replace("#", sign) + "." * (not line.endswith("?")))
