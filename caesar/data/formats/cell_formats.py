"""A spreadsheet's number or date as its cell shows it, for the common formats."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_SHORT_DATE = {"mm-dd-yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}  # as US Excel shows them
_PIECE = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|y+|m+|d+|h+|s+|[#0?][#0?,]*(?:\.[#0?]+)?|.',
    re.IGNORECASE,
)


def shown(value: object, number_format: str) -> str:
    """
    >>> shown(0.45, "0%"), shown(datetime(1998, 3, 2), "d mmmm yyyy")
    ('45%', '2 March 1998')
    """
    sections = _SHORT_DATE.get(number_format, number_format).split(";")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if value < 0 and len(sections) > 1:
            return _number(-value, sections[1])
        return "-" * (value < 0) + _number(abs(value), sections[0])
    if isinstance(value, time):
        value = datetime.combine(date.min, value)
    if isinstance(value, datetime):
        return _moment(value, sections[0])
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in sections[0])
    return str(value)


def _number(value: float, section: str) -> str:
    pieces = _PIECE.findall(section)
    plain = f"{value:.15g}"
    digits = [piece for piece in pieces if piece[0] in "#0?@" or piece.lower() == "general"]
    if len(digits) != 1:  # fractions and exponents
        return plain
    if digits[0][0] in "#0?":
        whole, _, decimals = digits[0].partition(".")
        scaled = Decimal(plain) * (100 if "%" in pieces else 1)
        rounded = scaled.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
        plain = f"{rounded:,f}" if "," in whole else f"{rounded:f}"
        plain = plain.zfill(whole.count("0") + len(decimals) + bool(decimals))
    return "".join(plain if piece in digits else _literal(piece) for piece in pieces).strip()


def _moment(value: datetime, section: str) -> str:
    pieces = _PIECE.findall(section)
    codes = [piece.lower() for piece in pieces]
    hour = (value.hour % 12 or 12) if "am/pm" in codes else value.hour
    numbers = {"d": value.day, "m": value.month, "h": hour, "s": value.second}
    names = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "yyyy": "%Y"}
    text = ""
    for index, (piece, code) in enumerate(zip(pieces, codes, strict=True)):
        if code in names or code == "am/pm":
            text += value.strftime(names.get(code, "%p"))
        elif code[0] in numbers:
            beside = {other[0] for other in codes[max(index - 2, 0) : index + 3]}
            is_minute = code[0] == "m" and beside & {"h", "s"}
            text += str(value.minute if is_minute else numbers[code[0]]).zfill(len(code))
        else:
            text += _literal(piece)
    return text.strip()


def _literal(piece: str) -> str:
    if currency := re.match(r"\[\$([^-\]]*)", piece):
        return currency[1]
    return "" if piece[0] in "[_*" else piece.strip('"').removeprefix("\\")
