"""A number or a date as a spreadsheet's format code shows it, in English.

>>> shown(0.45, "0.0%"), shown(datetime(1998, 3, 2), "dd.mm.yyyy")
('45.0%', '02.03.1998')
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

Value = float | datetime | date | time | timedelta

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]0+|([ymdhs])\1*|.', re.I | re.S)
_BUILT_IN = {"mm-dd-yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}  # as US Excel shows them
_DIGITS = ("0", "#", "?")
_OTHER_LANGUAGE = re.compile(r"\[\$-(?!f[48]00|[0-9a-f]*09\]|en|x-sys)", re.IGNORECASE)
_FRACTION = re.compile(r"([#0]+ +)?[?#0]+/(?:([?#]{1,4})|([1-9]\d{0,3}))")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_UNITS = {"h": 3600, "m": 60, "s": 1}


def shown(value: Value, code: str) -> str | None:
    """None if the code has a condition, or names months in another language."""
    is_foreign = _OTHER_LANGUAGE.search(code) and re.search("mmm|ddd", code, re.IGNORECASE)
    if is_foreign or re.search(r"\[[<>=]", code) or len(code) > 255:
        return None
    sections: list[list[str]] = [[]]
    code = code.replace("_)_(", "_);_(")  # openpyxl's copy of the accounting format lacks them
    for token in _TOKEN.finditer(_BUILT_IN.get(code, code)):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    if not isinstance(value, int | float):
        return "".join(_moment(value, sections[0])).strip()
    if value < 0 and len(sections) > 1 and sections[1] != ["@"]:
        return _number(-value, sections[1])
    is_zero = value == 0 and len(sections) > 2
    return "-" * (value < 0) + _number(abs(value), sections[2 if is_zero else 0])


def plain(value: Value) -> str:
    """With every digit: how many Excel shows depends on the column's width."""
    if isinstance(value, int | float):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00")


def _literal(token: str) -> str:
    if token[0] == "[":  # a currency, or else a colour or a language
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _moment(value: date | time | timedelta, tokens: Sequence[str]) -> Iterator[str]:
    if isinstance(value, timedelta):
        at = datetime(1899, 12, 31) + abs(value)
    elif isinstance(value, time):
        at = datetime.combine(date(1899, 12, 31), value)
    else:
        at = value if isinstance(value, datetime) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    fields = [i for i, code in enumerate(codes) if re.fullmatch(r"\[?([ymdhs])\1*\]?", code)]
    letters = "".join(codes[index].strip("[]")[0] for index in fields)
    decimals = iter(f"{at.microsecond:06}")
    for index, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if index not in fields:
            half = "AM" if at.hour < 12 else "PM"
            yield (
                half if code == "am/pm" else next(decimals, "0") if code == "0" else _literal(token)
            )
            continue
        place, size = fields.index(index), len(code.strip("[]"))
        letter = letters[place]
        # Beside hours or seconds, an "m" is the minutes.
        is_minutes = letters[:place].endswith("h") or letters[place + 1 :].startswith("s")
        if code[0] == "[":
            seconds = int((at - datetime(1899, 12, 31)).total_seconds())
            yield f"{seconds // _UNITS.get(letter, 1):0{size}}"
        elif letter == "y":
            yield f"{at.year:04}"[0 if size > 2 else 2 :]
        elif letter in "md" and size > 2:
            name = at.strftime("%B" if letter == "m" else "%A")
            yield name[: {3: 3, 5: 1}.get(size)]
        else:
            hour = (at.hour % 12 or 12) if "am/pm" in codes else at.hour
            parts = {"m": at.minute if is_minutes else at.month, "d": at.day, "h": hour}
            yield f"{parts.get(letter, at.second):0{min(size, 2)}}"


def _number(value: float, tokens: Sequence[str]) -> str:
    if any(token.lower() in ("general", "@") for token in tokens):
        parts = [plain(value) if t.lower() in ("general", "@") else _literal(t) for t in tokens]
        return "".join(parts).strip()
    if fraction := _FRACTION.fullmatch("".join(tokens).replace("\\ ", " ")):
        return _fraction(value, *fraction.groups())
    slots = [index for index, token in enumerate(tokens) if token in _DIGITS]
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimal = [i for i in slots if i < point], [i for i in slots if i > point]
    commas = [index for index, token in enumerate(tokens) if token == "," and slots]
    thousands = sum(index > slots[-1] for index in commas)  # each one at the end divides
    number = Decimal(plain(value)).scaleb(2 * tokens.count("%") - 3 * thousands)
    parts = ["" if index in commas else _literal(token) for index, token in enumerate(tokens)]
    for index, token in enumerate(tokens):
        if re.fullmatch(r"[eE][+-]0+", token):
            power = number.adjusted() - number.adjusted() % (len(whole) or 1) if number else 0
            number, parts[index] = number.scaleb(-power), f"E{power:+0{len(token) - 1}}"
    rounded = _EXACT.quantize(number, Decimal(1).scaleb(-len(decimal)))
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(sum(tokens[index] == "0" for index in whole))
    after = after.rstrip("0").ljust(sum(tokens[index] == "0" for index in decimal), "0")
    digits = list(before)
    if len(commas) > thousands:
        digits = [d + "," * (n > 0 and n % 3 == 0) for n, d in enumerate(reversed(before))][::-1]
    for index in reversed(whole):  # the first takes all the digits that are left
        parts[index] = "".join(digits) if index == whole[0] else digits.pop() if digits else ""
    if decimal and not whole:
        parts[point] = f"{before}."
    for place, index in enumerate(decimal):
        parts[index] = after[place : place + 1]
    return "".join(parts).strip()


def _fraction(value: float, mixed: str | None, places: str | None, over: str | None) -> str:
    near = Fraction(value).limit_denominator(10 ** len(places or "?") - 1)
    top, bottom = (round(value * int(over)), int(over)) if over else near.as_integer_ratio()
    whole, top = divmod(top, bottom) if mixed else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
