"""The last step: the class's question put to a transformer, and what became of each stage."""

from caesar.data import metrics
from caesar.lesson.exhibits import pictures, sums
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Sum
from caesar.lesson.scene import PAPER, Exhibit, Pick, Scene
from caesar.reader.backends import hub
from caesar.reading import Reading
from caesar.views import answer, markup, palette
from caesar.views.charts import layers
from caesar.views.markup import percent


def exhibit(scene: Scene, pick: Pick) -> Exhibit:
    ours, theirs = scene.reading, scene.by_transformer
    facts = {
        "loaded": theirs is not None,
        "paper_answer": ours.answer.text,
        "transformer_answer": theirs.answer.text if theirs else "",
        "abstains": bool(theirs and theirs.abstains),
        "agree": bool(theirs and metrics.exact_match(theirs.answer.text, [ours.answer.text])),
        "times": round(theirs.info.parameters / ours.info.parameters) if theirs else 0,
    }
    if theirs is None:
        return Exhibit(facts, [_stages(ours, None), _how_to_get_one()], [_span(scene, ours, PAPER)])
    answers = [
        Bar(
            f"{name}: {answer.plainly(each)}",
            each.answer.probability,
            percent(each.answer.probability),
        )
        for name, each in {PAPER: ours, "transformer": theirs}.items()
    ]
    title = "Each answer, and the model’s own probability for it"
    picture = [_stages(ours, theirs), pictures.bars(title, answers, palette.ANSWER, "long")]
    if layers.TRACED in theirs.trace:
        _, column = pick.within((0, len(scene.asked)), 0, scene.focus)
        layer, head = layers.keenest(theirs, column)
        picture += [
            pictures.caption("Where a question word looks", click="Pick one."),
            pictures.asked(scene, column),
            pictures.beside(
                pictures.looks(f"In {PAPER}", ours, scene.attention[1][:, column]),
                pictures.looks(
                    f"In its keenest head: {head + 1}, of layer {layer + 1}",
                    theirs,
                    layers.grid(theirs, layer, head)[:, column],
                ),
            ),
        ]
    if theirs.selector:  # its spans may have been ranked again, and then are no plain product
        return Exhibit(facts, picture, [_span(scene, ours, PAPER)])
    return Exhibit(facts, picture, [_span(scene, theirs, "the transformer")])


def _stages(ours: Reading, theirs: Reading | None) -> str:
    reads, looks = "Gone: it reads everything, in overlapping windows.", "In every layer"
    if theirs and layers.TRACED in theirs.trace:
        depth, heads = theirs.trace[layers.TRACED].shape[2:]
        windows = int(theirs.trace["windows"])
        reads = f"Gone: it read all {len(theirs.tokens):,}, "
        reads += f"in {windows} overlapping windows." if windows > 1 else "at once."
        looks = f"In each of {depth} layers, with {heads} heads"
    if theirs and theirs.selector:
        reads = f"None of its own. Ours cut this long text to {len(theirs.window)} tokens for it."
    rows = [
        ("Summariser", f"Kept {len(ours.window):,} of {len(ours.tokens):,} tokens.", reads),
        ("Encoder", "An LSTM, word after word.", "Layers of attention, all words together."),
        ("Coattention", "Once, between the two texts.", f"{looks}, within each text too."),
        ("Pointer", "A start, and then an end.", "A start and an end, scored apart."),
    ]
    return markup.render(
        """<table class="grid stages-then-and-now"><tr><td></td><th scope="col">{{ paper }}</th>
        <th scope="col">{{ name }}</th></tr>{% for stage, then, now in rows %}<tr>
        <th scope="row">{{ stage }}</th><td>{{ then }}</td><td>{{ now }}</td></tr>{% endfor %}
        </table>""",
        paper=PAPER,
        name=theirs.info.title if theirs else "A transformer",
        rows=rows,
    )


def _how_to_get_one() -> str:
    return markup.render(
        """<div class="message info">No transformer is loaded. To put this question to one, run
        <code>pip install transformers psutil</code> and start the app with
        <code class="long">caesar app --reader {{ name }}</code>. It is downloaded once.</div>""",
        name=hub.EXAMPLE,
    )


def _span(scene: Scene, reading: Reading, whose: str) -> Sum:
    lines = sums.span(reading, scene.document, reading.answer, "span")
    return Sum(f"The span of {whose}", lines, reading.answer.probability)
