"""The default reader's fourth stage: what it read, how the two stages voted, and its verdict."""

from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.sums import Line, Sum, figure, written
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.reader.judge import CHECK_VOTE
from caesar.reading import Candidate, Check
from caesar.views import check as views
from caesar.views import markup


def exhibit(scene: Scene, pick: Pick) -> Exhibit:
    reading = scene.improved
    check = reading.check
    facts = {
        "name": scene.default,
        "checks": check is not None,
        "say": CHECK_VOTE,
        "candidates": len(check.candidates) if check else 0,
        "overruled": bool(check and check.overruled),
        "pointed": reading.pointed.text,
        "answer": reading.answer.text,
    }
    if check is None:
        told = '<div class="message info">{{ name }} has no check, so its pointer decides.</div>'
        return Exhibit(facts, [markup.render(told, name=scene.default)], [])
    picture = [
        pictures.caption("What it read", "Stronger colour is likelier to be in the answer."),
        pictures.asked(scene),
        f'<div class="picker">{views.excerpt(reading, check)}</div>',
        views.candidates(reading, check),
    ]
    verdict = pictures.caption("Its verdict on the sentences", views.decision(reading, check))
    return Exhibit(facts, picture, [_share(check)], f"<div>{verdict}{views.verdicts(check)}</div>")


def _share(check: Check) -> Sum:
    best, *others = check.candidates
    powers = round(1 - CHECK_VOTE, 4), CHECK_VOTE
    pointer, checked = (
        Line(label, f"{figure(probability)} ^ {power}", written(probability) ** power)
        for label, probability, power in zip(("pointer", "check"), _both(best), powers, strict=True)
    )
    vote = sums.product("its vote", pointer.value, checked.value, ruled=True)
    rest = float(sum(a ** powers[0] * b ** powers[1] for a, b in map(_both, others)))
    lines = [
        pointer,
        checked,
        vote,
        Line("any other spans, likewise", "", rest),
        sums.quotient("together", vote.value, written(vote.value) + written(rest)),
    ]
    return Sum(f"The vote for “{best.span.text}”", lines, best.share)


def _both(candidate: Candidate) -> tuple[float, float]:
    return candidate.span.probability, candidate.checked
